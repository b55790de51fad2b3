"""The customer form in Qt 6: qt_form.py LOG"""

import signal

import books
from PySide6 import QtWidgets as W
from PySide6.QtCore import QDate, QTimer


def button(label, action):
    made = W.QPushButton(label)
    made.clicked.connect(lambda: action())
    return made


class Form(W.QMainWindow):
    def __init__(self):
        super().__init__(windowTitle=books.TITLE)
        self.status, clock = W.QLabel("Ready"), W.QLabel(books.clock())
        QTimer(self, interval=200, timeout=lambda: clock.setText(books.clock())).start()
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().addPermanentWidget(clock)
        menu = self.menuBar().addMenu("File")
        menu.addAction("Recount", lambda: self.did("recount"))
        menu.addAction("Print").setEnabled(False)
        tabs = W.QTabWidget()
        for name, page in (("Details", self.details()), ("People", self.people()), ("More", self.more())):
            tabs.addTab(page, name)
        self.setCentralWidget(W.QWidget())
        column = W.QVBoxLayout(self.centralWidget())
        column.addWidget(tabs)
        column.addLayout(self.buttons())

    def details(self):
        self.entries = {
            "Name": W.QLineEdit(),
            "City": W.QLineEdit(),
            "Code": W.QLineEdit(maxLength=5),
            "Locked": W.QLineEdit("fixed", enabled=False),
            "Password": W.QLineEdit(echoMode=W.QLineEdit.EchoMode.Password),
            "Company": W.QLineEdit(),
            "Phone": W.QLineEdit(inputMask="999 9999 9999"),
        }
        completer = W.QCompleter(books.COMPANIES, self)
        completer.activated.connect(lambda name: books.record("pick", name=name))
        self.entries["Company"].setCompleter(completer)
        # The program's own state follows only what a person types, as in many real ones.
        self.city = ""
        self.entries["City"].textEdited.connect(self.city_edited)
        self.tier = W.QComboBox()
        self.tier.addItems(books.TIERS)
        self.quantity, self.notes = W.QSpinBox(maximum=500), W.QPlainTextEdit(maximumHeight=44)
        self.joined = W.QDateEdit(QDate(2020, 1, 31), displayFormat="dd/MM/yyyy")
        page = W.QWidget()
        grid = W.QGridLayout(page)
        others = {"Tier": self.tier, "Quantity": self.quantity, "Joined": self.joined, "Notes": self.notes}
        for line, (name, field) in enumerate((self.entries | others).items()):
            label = W.QLabel(f"{name}:")
            if name == "Name":
                label.setBuddy(field)
            grid.addWidget(label, line, 0)
            grid.addWidget(field, line, 1)
        self.active, self.courier = W.QCheckBox("Active"), W.QRadioButton("Courier")
        delivery = W.QGroupBox("Delivery")
        choices = W.QHBoxLayout(delivery)
        choices.addWidget(W.QRadioButton("Ship", checked=True))
        choices.addWidget(self.courier)
        grid.addWidget(self.active, 20, 1)
        grid.addWidget(delivery, 21, 0, 1, 2)
        return page

    def city_edited(self, text):
        self.city = text
        if text == "Wipe":
            self.entries["Name"].clear()

    def people(self):
        table = W.QTableWidget(len(books.PEOPLE), 3, editTriggers=W.QTableWidget.EditTrigger.NoEditTriggers)
        table.setHorizontalHeaderLabels(books.HEADERS)
        for line, person in enumerate(books.PEOPLE):
            for index, text in enumerate(person):
                table.setItem(line, index, W.QTableWidgetItem(text))
        table.cellDoubleClicked.connect(lambda line, _: self.did("open", person=table.item(line, 1).text()))

        def swap(*_):
            for line, person in enumerate(reversed(books.PEOPLE[:2])):
                for index, text in enumerate(person):
                    table.item(line, index).setText(text)
            books.record("swap")

        if hasattr(signal, "SIGUSR1"):
            signal.signal(signal.SIGUSR1, swap)
        return table

    def more(self):
        page, pane = W.QWidget(), W.QScrollArea(widgetResizable=True)
        grid = W.QGridLayout(page)
        self.extras = {name: W.QLineEdit() for name in books.EXTRAS}
        for line, (name, entry) in enumerate(self.extras.items()):
            grid.addWidget(W.QLabel(name), line, 0)
            grid.addWidget(entry, line, 1)
        pane.setWidget(page)
        return pane

    def buttons(self):
        archive = button("Archive", lambda: self.did("archive"))
        archive.setEnabled(False)
        icon = W.QToolButton(toolTip="Reload", clicked=lambda: self.did("reload"))
        icon.setIcon(self.style().standardIcon(W.QStyle.StandardPixmap.SP_BrowserReload))
        covered = W.QWidget(minimumWidth=80)
        export = button("Export", lambda: self.did("export"))
        export.setParent(covered)
        export.setGeometry(0, 0, 80, 24)
        W.QLabel("Wait", covered, autoFillBackground=True).setGeometry(0, 0, 80, 24)
        row = W.QHBoxLayout()
        save, nothing = button("Save", self.save), button("Nothing", lambda: None)
        for one in (save, nothing, archive, button("Delete all", self.delete), icon, covered):
            row.addWidget(one)
        return row

    def did(self, event, **facts):
        books.record(event, **facts)
        self.status.setText(" ".join(["Did", event, *facts.values()]))

    def delete(self):
        if W.QMessageBox.question(self, "Question", "Delete all?") == W.QMessageBox.StandardButton.Yes:
            self.did("delete")

    def save(self):
        values = {name: entry.text() for name, entry in (self.entries | self.extras).items()} | {
            "City": self.city,
            "Tier": self.tier.currentText(),
            "Quantity": self.quantity.value(),
            "Joined": self.joined.date().toString("yyyy-MM-dd"),
            "Notes": self.notes.toPlainText(),
            "Active": self.active.isChecked(),
            "Delivery": "Courier" if self.courier.isChecked() else "Ship",
        }
        books.save(values, status=self.status.setText, complain=self.complain, later=QTimer.singleShot)

    def complain(self, text):
        W.QMessageBox.critical(self, "Customers", text)


program = W.QApplication([])
form = Form()
form.show()
program.exec()

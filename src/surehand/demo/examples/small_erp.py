"""A desktop program for the example desktop_erp to operate. It keeps its orders in orders.csv."""

import csv
from pathlib import Path

from PySide6 import QtWidgets
from PySide6.QtCore import QDate

BOOK = Path("orders.csv")
COLUMNS = ["Number", "Customer", "Item", "Quantity", "Delivery", "Urgent"]
ITEMS = ["Copper wire", "Steel bolts M6", "Steel bolts M8", "Washers"]


class SalesOrders(QtWidgets.QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Sales orders - Small ERP")
        self.resize(680, 460)
        self.customer, self.item = QtWidgets.QLineEdit(), QtWidgets.QComboBox()
        self.item.addItems(ITEMS)
        self.quantity = QtWidgets.QSpinBox(minimum=1, maximum=10_000)
        self.delivery = QtWidgets.QDateEdit(QDate.currentDate())
        self.delivery.setDisplayFormat("dd/MM/yyyy")
        self.urgent, self.echo = QtWidgets.QCheckBox("Urgent"), QtWidgets.QLabel("Ready")
        post = QtWidgets.QPushButton("Post order")
        post.clicked.connect(self.post)
        self.orders = QtWidgets.QTableWidget(0, len(COLUMNS))
        self.orders.setHorizontalHeaderLabels(COLUMNS)
        self.orders.setEditTriggers(QtWidgets.QTableWidget.EditTrigger.NoEditTriggers)
        form = QtWidgets.QFormLayout(self)
        form.addRow("Customer:", self.customer)
        form.addRow("Item:", self.item)
        form.addRow("Quantity:", self.quantity)
        form.addRow("Delivery date:", self.delivery)
        form.addRow("", self.urgent)
        form.addRow("", post)
        form.addRow(self.echo)
        form.addRow(self.orders)
        if BOOK.exists():
            with BOOK.open(encoding="utf-8", newline="") as book:
                for order in csv.reader(book):
                    self.show_order(order)

    def show_order(self, order: list[str]) -> None:
        self.orders.insertRow(0)
        for column, text in enumerate(order):
            self.orders.setItem(0, column, QtWidgets.QTableWidgetItem(text))

    def post(self) -> None:
        customer, item, quantity = self.customer.text().strip(), self.item.currentText(), self.quantity.text()
        if not customer:
            QtWidgets.QMessageBox.warning(self, "Small ERP", "The customer is required.")
            return
        number = f"SO-{self.orders.rowCount() + 1:04}"
        urgent = "yes" if self.urgent.isChecked() else "no"
        order = [number, customer, item, quantity, self.delivery.date().toString("yyyy-MM-dd"), urgent]
        with BOOK.open("a", encoding="utf-8", newline="") as book:
            csv.writer(book).writerow(order)
        self.show_order(order)
        self.echo.setText(f"Posted {number}: {quantity} x {item} for {customer}")
        self.customer.clear()


if __name__ == "__main__":
    program = QtWidgets.QApplication([])
    window = SalesOrders()
    window.show()
    program.exec()

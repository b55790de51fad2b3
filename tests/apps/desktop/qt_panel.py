"""The less usual widgets in Qt 6, and a canvas: qt_panel.py LOG"""

from itertools import count

import books
from PySide6 import QtWidgets as W
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter


class Map(W.QWidget):
    def paintEvent(self, _):
        painter = QPainter(self)
        painter.drawText(30, 40, "Harbour")
        painter.drawText(230, 40, "Depot")

    def mouseReleaseEvent(self, event):
        place = "Harbour" if event.position().x() < 150 else "Depot"
        books.record("release", place=place)
        status.setText(f"At {place}")


def report():
    counts = [table.item(row, 1).text() for row in range(2)]
    books.record(
        "report",
        counts=counts,
        colours=[one.text() for one in colours.selectedItems()],
        volume=volume.value(),
    )
    status.setText("Reported")


program, polls = W.QApplication([]), count()
window, status, polled = W.QWidget(windowTitle="Panel"), W.QLabel("Ready"), W.QLabel("Polled 0")
QTimer(window, interval=300, timeout=lambda: polled.setText(f"Polled {next(polls)}")).start()
table, colours, volume = W.QTableWidget(2, 2), W.QListWidget(), W.QSlider(Qt.Orientation.Horizontal)
table.setHorizontalHeaderLabels(["Part", "Count"])
for index, text in enumerate(["Nuts", "1", "Bolts", "2"]):
    table.setItem(*divmod(index, 2), W.QTableWidgetItem(text))
colours.addItems(["Red", "Green tea", "Green"])
form = W.QFormLayout(window)
form.addRow(table)
form.addRow("Colours:", colours)
form.addRow("Volume:", volume)
for widget in (
    Map(minimumHeight=70, minimumWidth=320),
    W.QPushButton("Report", clicked=report),
    W.QPushButton("Nothing"),
    status,
    polled,
):
    form.addRow(widget)
window.show()
program.exec()

"""A list whose Add opens a form in a dialog, with an Add of its own. The dialog stays open after a record."""

import sys
from pathlib import Path

from PySide6 import QtWidgets

program = QtWidgets.QApplication([])
window = QtWidgets.QPushButton("Add", windowTitle="Ledger")
dialog = QtWidgets.QDialog(window, windowTitle="New entry", modal=True)
payee, memo, said = QtWidgets.QLineEdit(), QtWidgets.QLineEdit(maxLength=5), QtWidgets.QLabel()
form = QtWidgets.QFormLayout(dialog)
form.addRow("Payee:", payee)
form.addRow("Memo:", memo)
form.addRow(said, add := QtWidgets.QPushButton("Add"))


def begin():
    for one in (payee, memo, said):
        one.clear()
    dialog.show()


def keep():
    with Path(sys.argv[1]).open("a", encoding="utf-8") as book:
        book.write(f"{payee.text()},{memo.text()}\n")
    said.setText("Added")


window.clicked.connect(begin)
add.clicked.connect(keep)
window.resize(500, 300)
window.show()
program.exec()

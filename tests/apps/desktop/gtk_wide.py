"""A GTK 3 window of 300 nodes, all in view: 148 labelled fields."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402

grid = Gtk.Grid(column_spacing=6)
for number in range(148):
    line, column = divmod(number, 5)
    grid.attach(Gtk.Label(label=f"Field {number}:"), 2 * column, line, 1, 1)
    grid.attach(Gtk.Entry(), 2 * column + 1, line, 1, 1)
grid.attach(Gtk.Button(label="Save"), 7, 29, 1, 1)
grid.attach(Gtk.CheckButton(label="Active"), 9, 29, 1, 1)
window = Gtk.Window(title="Wide form")
window.add(grid)
window.show_all()
Gtk.main()

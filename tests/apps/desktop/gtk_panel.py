"""The less usual widgets in GTK 3: gtk_panel.py LOG"""

from itertools import count

import books
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402


def report(_):
    chosen = [row.get_child().get_text() for row in colours.get_selected_rows()]
    books.record("report", counts=[row[1] for row in parts], colours=chosen, volume=volume.get_value())
    status.set_text("Reported")


status, polled, polls = Gtk.Label(label="Ready"), Gtk.Label(label="Polled 0"), count()
GLib.timeout_add(300, lambda: polled.set_text(f"Polled {next(polls)}") or True)
parts, editor = Gtk.ListStore(str, str), Gtk.CellRendererText(editable=True)
parts.append(["Nuts", "1"])
parts.append(["Bolts", "2"])
editor.connect("edited", lambda _, path, text: parts.set_value(parts.get_iter(path), 1, text))
table = Gtk.TreeView(model=parts, enable_search=False)
table.append_column(Gtk.TreeViewColumn("Part", Gtk.CellRendererText(), text=0))
table.append_column(Gtk.TreeViewColumn("Count", editor, text=1))
colours, volume = Gtk.ListBox(), Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 10, 1)
for colour in ("Red", "Green tea", "Green"):
    colours.add(Gtk.Label(label=colour))
send = Gtk.Button(label="Report")
send.connect("clicked", report)
window = Gtk.Window(title="Panel", default_width=320)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6)
labelled = [Gtk.Label(label="Colours"), colours, Gtk.Label(label="Volume"), volume]
for widget in (table, *labelled, send, Gtk.Button(label="Nothing"), status, polled):
    column.add(widget)
window.add(column)
window.show_all()
Gtk.main()

"""A GTK 3 form that changes with what is typed into its first field: gtk_shifting.py LOG"""

import books
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk  # noqa: E402


def react(entry):
    if entry.get_text() == "swap":
        billing.set_label("Shipping")
        shipping.set_label("Billing")
    elif entry.get_text() == "trade":
        first.set_text("Last:")
        last.set_text("First:")
    elif entry.get_text() == "lock":
        names[first].set_sensitive(False)


def save(_):
    fields = {billing: billing.city, shipping: shipping.city} | names
    books.record("save", **{label.get_label().rstrip(":"): one.get_text() for label, one in fields.items()})
    status.set_text("Saved")


def line(label, field):
    box = Gtk.Box(spacing=6)
    box.add(Gtk.Label(label=label) if isinstance(label, str) else label)
    box.add(field)
    return box


kind, cities, status = Gtk.Entry(), [Gtk.Entry(), Gtk.Entry()], Gtk.Label(label="Ready")
kind.connect("changed", react)
billing, shipping = Gtk.Frame(label="Billing"), Gtk.Frame(label="Shipping")
for frame, city in zip((billing, shipping), cities, strict=True):
    frame.city = city
    frame.add(line("City:", city))
first, last = Gtk.Label(label="First:"), Gtk.Label(label="Last:")
names = {first: Gtk.Entry(), last: Gtk.Entry()}
button = Gtk.Button(label="Save")
button.connect("clicked", save)
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8)
for widget in (
    line("Kind:", kind),
    *(line(*pair) for pair in names.items()),
    billing,
    shipping,
    button,
    status,
):
    column.add(widget)
window = Gtk.Window(title="Shifting")
window.add(column)
window.show_all()
Gtk.main()

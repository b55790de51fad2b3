"""The customer form in GTK 3. It runs on the system's Python: gtk_form.py LOG"""

import signal

import books
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402


def button(label, action):
    made = Gtk.Button(label=label)
    made.connect("clicked", lambda _: action())
    return made


def scrolling(child):
    pane = Gtk.ScrolledWindow()
    pane.add(child)
    return pane


class Form(Gtk.Window):
    def __init__(self):
        super().__init__(title=books.TITLE, default_width=560)
        self.connect("destroy", Gtk.main_quit)
        self.status, clock = Gtk.Label(label="Ready", xalign=0), Gtk.Label(label=books.clock())
        GLib.timeout_add(200, lambda: clock.set_text(books.clock()) or True)
        tabs = Gtk.Notebook()
        for name, page in (("Details", self.details()), ("People", self.people()), ("More", self.more())):
            tabs.append_page(page, Gtk.Label(label=name))
        footer = Gtk.Box(spacing=8)
        footer.pack_start(self.status, True, True, 8)
        footer.pack_start(clock, False, False, 8)
        column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6)
        for part in (self.menus(), tabs, self.buttons(), footer):
            column.add(part)
        self.add(column)

    def menus(self):
        bar, top, menu = Gtk.MenuBar(), Gtk.MenuItem(label="File"), Gtk.Menu()
        item = Gtk.MenuItem(label="Recount")
        item.connect("activate", lambda _: self.did("recount"))
        menu.add(item)
        menu.add(Gtk.MenuItem(label="Print", sensitive=False))
        top.set_submenu(menu)
        bar.add(top)
        return bar

    def details(self):
        self.entries = {
            "Name": Gtk.Entry(hexpand=True),
            "City": Gtk.Entry(),
            "Code": Gtk.Entry(max_length=5),
            "Locked": Gtk.Entry(text="fixed", sensitive=False),
            "Password": Gtk.Entry(visibility=False),
            "Company": Gtk.Entry(),
        }
        companies = Gtk.ListStore(str)
        for name in books.COMPANIES:
            companies.append([name])
        completion = Gtk.EntryCompletion(model=companies)
        completion.set_text_column(0)
        completion.connect("match-selected", lambda _, rows, at: books.record("pick", name=rows[at][0]))
        self.entries["Company"].set_completion(completion)
        self.entries["City"].connect("changed", self.city_changed)
        self.tier = Gtk.ComboBoxText()
        for tier in books.TIERS:
            self.tier.append_text(tier)
        self.tier.set_active(0)
        self.quantity = Gtk.SpinButton.new_with_range(0, 500, 1)
        self.notes = Gtk.TextView(height_request=44)
        grid = Gtk.Grid(row_spacing=4, column_spacing=8, margin=8)
        fields = {
            **self.entries,
            "Tier": self.tier,
            "Quantity": self.quantity,
            "Notes": scrolling(self.notes),
        }
        for line, (name, field) in enumerate(fields.items()):
            label = Gtk.Label(label=f"{name}:", xalign=0)
            if name == "Name":
                label.set_mnemonic_widget(field)
            grid.attach(label, 0, line, 1, 1)
            grid.attach(field, 1, line, 1, 1)
        self.active = Gtk.CheckButton(label="Active")
        ship = Gtk.RadioButton(label="Ship")
        self.courier = Gtk.RadioButton(label="Courier", group=ship)
        delivery = Gtk.Box(spacing=8)
        delivery.add(ship)
        delivery.add(self.courier)
        grid.attach(self.active, 1, 20, 1, 1)
        grid.attach(Gtk.Label(label="Delivery:", xalign=0), 0, 21, 1, 1)
        grid.attach(delivery, 1, 21, 1, 1)
        return grid

    def city_changed(self, city):
        if city.get_text() == "Wipe":
            self.entries["Name"].set_text("")

    def people(self):
        rows = Gtk.ListStore(str, str, str)
        for person in books.PEOPLE:
            rows.append(person)
        table = Gtk.TreeView(model=rows, enable_search=False)
        for index, header in enumerate(books.HEADERS):
            table.append_column(Gtk.TreeViewColumn(header, Gtk.CellRendererText(), text=index))
        table.connect("row-activated", lambda _, path, column: self.did("open", person=rows[path][1]))

        def swap():
            rows[0], rows[1] = list(rows[1]), list(rows[0])
            books.record("swap")

        GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR1, swap)
        return scrolling(table)

    def more(self):
        grid = Gtk.Grid(row_spacing=4, column_spacing=8, margin=8)
        self.extras = {name: Gtk.Entry() for name in books.EXTRAS}
        for line, (name, entry) in enumerate(self.extras.items()):
            grid.attach(Gtk.Label(label=name, xalign=0), 0, line, 1, 1)
            grid.attach(entry, 1, line, 1, 1)
        return scrolling(grid)

    def buttons(self):
        archive = button("Archive", lambda: self.did("archive"))
        archive.set_sensitive(False)
        icon = Gtk.Button(tooltip_text="Reload")
        icon.add(Gtk.Image.new_from_icon_name("view-refresh-symbolic", Gtk.IconSize.BUTTON))
        icon.get_accessible().set_name("")
        icon.connect("clicked", lambda _: self.did("reload"))
        covered, cover = Gtk.Overlay(), Gtk.EventBox()
        covered.add(button("Export", lambda: self.did("export")))
        cover.add(Gtk.Label(label="Wait"))
        cover.get_style_context().add_class("background")
        covered.add_overlay(cover)
        row = Gtk.Box(spacing=6, margin=8)
        save, nothing = button("Save", self.save), button("Nothing", lambda: None)
        for one in (save, nothing, archive, button("Delete all", self.delete), icon, covered):
            row.add(one)
        return row

    def did(self, event, **facts):
        books.record(event, **facts)
        self.status.set_text(" ".join(["Did", event, *facts.values()]))

    def ask(self, kind, buttons, text):
        dialog = Gtk.MessageDialog(
            transient_for=self, modal=True, message_type=kind, buttons=buttons, text=text
        )
        answer = dialog.run()
        dialog.destroy()
        return answer

    def delete(self):
        if self.ask(Gtk.MessageType.QUESTION, Gtk.ButtonsType.YES_NO, "Delete all?") == Gtk.ResponseType.YES:
            self.did("delete")

    def save(self):
        values = {name: entry.get_text() for name, entry in (self.entries | self.extras).items()} | {
            "Tier": self.tier.get_active_text(),
            "Quantity": self.quantity.get_value_as_int(),
            "Notes": self.notes.get_buffer().props.text,
            "Active": self.active.get_active(),
            "Delivery": "Courier" if self.courier.get_active() else "Ship",
        }
        books.save(values, status=self.status.set_text, complain=self.complain, later=GLib.timeout_add)

    def complain(self, text):
        self.ask(Gtk.MessageType.ERROR, Gtk.ButtonsType.OK, text)


Form().show_all()
Gtk.main()

"""The customer form in Tk, which has no control tree: tk_form.py LOG"""

import os
import tkinter as tk
from tkinter import font, messagebox, ttk

import books

SCALE = int(os.environ.get("FORM_SCALE", "1"))


class Form(tk.Tk):
    def __init__(self):
        super().__init__()
        self.title(books.TITLE)
        for name in ("TkDefaultFont", "TkTextFont", "TkMenuFont", "TkCaptionFont"):
            font.nametofont(name).configure(family="Noto Sans CJK SC", size=-14 * SCALE)
        bar = tk.Menu(self)
        menu = tk.Menu(bar, tearoff=False)
        menu.add_command(label="Recount", command=lambda: self.did("recount"))
        bar.add_cascade(label="File", menu=menu)
        self.configure(menu=bar)
        self.entries = {
            name: tk.Entry(self, width=36) for name in ("Name", "City", "Code", "Locked", "Password")
        }
        short = self.register(lambda text: len(text) <= 5)
        self.entries["Code"].configure(validate="key", validatecommand=(short, "%P"))
        self.entries["Locked"].insert(0, "fixed")
        self.entries["Locked"].configure(state="disabled")
        self.entries["Password"].configure(show="*")
        self.entries["Tier"] = ttk.Combobox(self, values=books.TIERS[:6], state="readonly")
        self.entries["Tier"].current(0)
        gap = {"padx": 8 * SCALE, "pady": 4 * SCALE}
        for line, (name, entry) in enumerate(self.entries.items()):
            tk.Label(self, text=f"{name}:").grid(row=line, column=0, sticky="w", **gap)
            entry.grid(row=line, column=1, sticky="we", **gap)
        self.active = tk.BooleanVar()
        tk.Checkbutton(self, text="Active", variable=self.active).grid(row=10, column=1, sticky="w", **gap)
        row = tk.Frame(self)
        row.grid(row=11, columnspan=2)
        actions = {"Save": self.save, "Nothing": lambda: None, "Delete all": self.delete}
        for label, action in (actions | {"重新计算": lambda: self.did("recount")}).items():
            tk.Button(row, text=label, command=action).pack(side="left", **gap)
        self.status, self.clock = tk.Label(self, text="Ready"), tk.Label(self, width=10)
        self.status.grid(row=12, columnspan=2, sticky="w", **gap)
        self.clock.grid(row=13, column=1, sticky="e", **gap)
        self.tick()

    def tick(self):
        self.clock.configure(text=books.clock())
        self.after(200, self.tick)

    def say(self, text):
        self.status.configure(text=text)

    def did(self, event):
        books.record(event)
        self.say(f"Did {event}")

    def delete(self):
        if messagebox.askyesno("Question", "Delete all?"):
            self.did("delete")

    def save(self):
        values = {name: entry.get() for name, entry in self.entries.items()} | {"Active": self.active.get()}
        books.save(values, status=self.say, complain=self.complain, later=self.after)

    def complain(self, text):
        messagebox.showerror("Customers", text)


Form().mainloop()

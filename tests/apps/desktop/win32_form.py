"""The customer form in classic Win32 controls: win32_form.py LOG"""

import books
import commctrl
import win32con as c
import win32gui
from win32gui_struct import PackLVCOLUMN, PackLVITEM

SAVE, DELETE, RECOUNT, TIER = 101, 102, 103, 104
EDITS = {"Name": 0, "City": 0, "Code": 0, "Locked": c.WS_DISABLED, "Password": c.ES_PASSWORD}
state = {"Tier": books.TIERS[0]}


def control(kind, text, box, style=0, id=0):
    return win32gui.CreateWindow(kind, text, c.WS_CHILD | c.WS_VISIBLE | style, *box, window, id, 0, None)


def say(text):
    win32gui.SetWindowText(status, text)


def did(event, **facts):
    books.record(event, **facts)
    say(f"Did {event}")


def save():
    values = {name: win32gui.GetWindowText(edit) for name, edit in edits.items()} | state
    values["Active"] = bool(win32gui.SendMessage(active, c.BM_GETCHECK, 0, 0))

    def complain(text):
        win32gui.MessageBox(window, text, "Customers", c.MB_ICONERROR)

    books.save(values, status=say, complain=complain, later=None)


def on_command(_, message, wparam, lparam):
    id, notice = wparam & 0xFFFF, wparam >> 16
    if id == TIER and notice == c.CBN_SELCHANGE:
        state["Tier"] = books.TIERS[win32gui.SendMessage(tier, c.CB_GETCURSEL, 0, 0)]
    elif id == SAVE:
        save()
    elif id == RECOUNT:
        did("recount")
    elif id == DELETE and win32gui.MessageBox(window, "Delete all?", "Question", c.MB_YESNO) == c.IDYES:
        did("delete")
    return 0


win32gui.InitCommonControls()
kind = win32gui.WNDCLASS()
kind.lpszClassName, kind.hbrBackground = "CustomerForm", c.COLOR_BTNFACE + 1
kind.lpfnWndProc = {c.WM_COMMAND: on_command, c.WM_DESTROY: lambda *_: win32gui.PostQuitMessage(0) or 0}
bar, menu = win32gui.CreateMenu(), win32gui.CreatePopupMenu()
win32gui.AppendMenu(menu, c.MF_STRING, RECOUNT, "&Recount\tF9")
win32gui.AppendMenu(bar, c.MF_POPUP, menu, "&File")
window = win32gui.CreateWindow(
    win32gui.RegisterClass(kind), books.TITLE, c.WS_OVERLAPPEDWINDOW, 80, 60, 440, 520, 0, bar, 0, None
)
edits = {}
for line, (name, style) in enumerate(EDITS.items()):
    control("Static", f"{name}:", (10, 12 + 30 * line, 80, 20))
    edits[name] = control("Edit", "", (100, 10 + 30 * line, 300, 24), c.WS_BORDER | c.ES_AUTOHSCROLL | style)
win32gui.SendMessage(edits["Code"], c.EM_LIMITTEXT, 5, 0)
control("Static", "Tier:", (10, 162, 80, 20))
tier = control("ComboBox", "", (100, 160, 300, 200), c.CBS_DROPDOWNLIST | c.WS_VSCROLL, TIER)
for name in books.TIERS[:8]:
    win32gui.SendMessage(tier, c.CB_ADDSTRING, 0, name)
win32gui.SendMessage(tier, c.CB_SETCURSEL, 0, 0)
active = control("Button", "Active", (100, 192, 100, 22), c.BS_AUTOCHECKBOX)
table = control("SysListView32", "", (10, 220, 400, 150), c.WS_BORDER | commctrl.LVS_REPORT)
for column, header in enumerate(books.HEADERS):
    packed, kept = PackLVCOLUMN(cx=120, text=header)
    win32gui.SendMessage(table, commctrl.LVM_INSERTCOLUMNW, column, packed)
for row, person in enumerate(books.PEOPLE[:30]):
    for column, text in enumerate(person):
        item, kept = PackLVITEM(item=row, subItem=column, text=text)
        win32gui.SendMessage(table, commctrl.LVM_SETITEMW if column else commctrl.LVM_INSERTITEMW, 0, item)
control("Button", "&Save", (10, 385, 90, 28), id=SAVE)
control("Button", "Delete all", (110, 385, 90, 28), id=DELETE)
control("Button", "Nothing", (210, 385, 90, 28))
status = control("Static", "Ready", (10, 425, 400, 20))
win32gui.ShowWindow(window, c.SW_SHOWNORMAL)
win32gui.PumpMessages()

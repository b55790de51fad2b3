"""Which control submits a form, and which opens one."""

import re
from collections.abc import Sequence

from surehand.assist.forms.fields import Field
from surehand.assist.forms.meaning import Meaning, meaning
from surehand.core.snapshot import Element, Snapshot
from surehand.core.values import fold

_BUTTONS = ("button", "clickable", "link")
_SAVES = "save|submit|保存|提交|儲存|存盘|送出"
_MAKES = "create|add|register|signup|send|insert|post|创建|添加|新增|新建|注册|登记|录入|发送"
_AGREES = "ok|confirm|done|finish|apply|确定|确认|確定|確認|完成"
# Best first. "Save" beats "Save and add another"; "Save" beside "Submit" is for a person to decide.
_SUBMITS = [
    re.compile(pattern)
    for pattern in (
        f"(立即|确认)?({_SAVES})",
        f"(立即|确认)?({_SAVES}).*",
        f"(立即)?({_MAKES}|{_AGREES})",
        f"({_MAKES}).*",
    )
]
_NEVER = re.compile(
    "cancel|reset|clear|close|back|previous|next|continue$|delete|remove|discard|search|filter|find|query|draft"
    "|preview|print|export|import|upload|browse|choose|^add(another|a?(new)?(row|line|file|item))|log(in|out)"
    "|sign(in|out)|code$|取消|重置|清空|关闭|返回|上一步|下一步|删除|查询|搜索|筛选|草稿|暂存|预览|打印|导出|导入|上传"
    "|选择|一行|明细|登录|退出|验证码"
)
_SEARCHES = re.compile("search|filter|find|query|查询|搜索|筛选")
_OPENS = re.compile(r"\W*(addnew|add|new|新增|新建|添加)(.*)")


def _controls(elements: Sequence[Element]) -> list[Element]:
    return [one for one in elements if one.ref and one.role in _BUTTONS and one.name]


def submit_controls(snapshot: Snapshot, fields: Sequence[Field]) -> list[Element]:
    """The best candidates, one per name. With just one, there is no doubt."""
    last = max(field.at for field in fields)
    below, above = _controls(snapshot.elements[last:]), _controls(snapshot.elements[:last])
    searching = any(_SEARCHES.fullmatch(fold(one.name)) for one in below)
    # Over the fields, or beside a filter's "Search", "Add" opens another form.
    weak = [] if searching else [(words, below) for words in _SUBMITS[2:]]
    tries = [(words, where) for where in (below, above) for words in _SUBMITS[:2]]
    for words, where in [*tries[:2], *weak, *tries[2:]]:
        named = [
            one
            for one in where
            if words.fullmatch(fold(one.name))
            and not _NEVER.search(fold(one.name))
            and (one.role != "link" or words is _SUBMITS[0])
        ]
        if named:
            return _distinct(named)
    return [] if searching else [one for one in other_buttons(snapshot, fields) if one in below]


def other_buttons(snapshot: Snapshot, fields: Sequence[Field]) -> list[Element]:
    """Whatever might submit the form, for a person to choose from."""
    controls = _controls(snapshot.elements[min(field.at for field in fields) :])
    return _distinct(
        [
            one
            for one in controls
            if one.role == "button" and not one.row and not _NEVER.search(fold(one.name))
        ]
    )


def opening_control(snapshot: Snapshot, subject: Meaning) -> Element | None:
    """The one "New" or "Add customer" of a list."""
    found = [
        one
        for one in _controls(snapshot.elements)
        if not one.row and (said := _OPENS.fullmatch(fold(one.name))) and meaning(said[2]) <= subject
    ]
    return found[0] if len(found) == 1 else None


def _distinct(controls: list[Element]) -> list[Element]:
    return list({fold(one.name): one for one in controls}.values())

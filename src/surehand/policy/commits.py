"""Recognising a commit from the resolved control, never from what the caller calls it."""

import re
import unicodedata

from surehand.core.actions import Effect, Params
from surehand.core.driver import Aim, Form


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{english})(?![a-z])|{chinese}")


# These change something even where the control is a plain link.
_DRASTIC = _words(
    "delete|remove|trash|destroy|erase|purge|discard|pay|refund|approve|reject|revoke|void|terminate"
    "|deactivate|unsubscribe|publish|unpublish"
    "|cancel (?:my |the |this )?(?:order|subscription|booking|payment|account)",
    "删除|刪除|移除|清空|支付|付款|退款|批准|驳回|作废|撤销|撤回|注销|发布|發佈|取消订单",
)
_CHANGES = _words(
    "save|send|post|place (?:my |your |the )?order|order now|buy|purchase|check ?out|transfer|create"
    "|update|register|sign up|subscribe|book|reserve|import|upload|archive|merge|assign|invite|issue"
    "|release|finalize|finalise|resolve|overwrite|replace|execute|deploy|withdraw|donate"
    "|close (?:the )?(?:account|issue|ticket)",
    "保存|儲存|存盘|暂存|发送|發送|发表|下单|购买|结算|结账|转账|创建|更新|注册|导入|上传|归档|合并|分配|过账"
    "|审核|审批|通过|发货|入库|出库|执行|覆盖|提现|签署",
)
# These take their meaning from the form: they also start a search, or sign in.
_PROCEEDS = _words(
    "submit|apply|confirm|ok|okay|yes|finish|complete|proceed|accept|agree",
    "提交|应用|申请|确认|確認|确定|確定|完成|同意|^是的?$",
)
_SEARCHES = _words(
    "search|find|filters?|query|look ?up|go|refresh|preview|sort",
    "搜索|搜尋|查询|查詢|查找|筛选|检索|过滤|刷新|预览",
)
_SIGNS_IN = _words("(?:log|sign) ?(?:in|on)", "登录|登入|登陆|登錄")
_GOES_ON = _words("next|continue|verify", "下一步|继续|验证")
_BACKS_OUT = _words(
    "cancel|no|not now|close|back|dismiss|keep|later|x", "取消|关闭|關閉|返回|暂不|^否$|^[×✕]$"
)
# "Save as draft" is an order; "Payment history" and 支付记录 are places.
_A_PLACE = re.compile(
    r"(history|list|log|settings|status|records?|记录|列表|管理|历史|设置|中心|方式|状态|时间|日期|人)$|^[已待未]"
)
# Such a button opens a form as often as it sends one.
_ADDS = re.compile(
    r"(?:add|insert|done|添 ?加|新 ?增|增 ?加|录 ?入)(?: ?(?:&|and |并).*|\(\w\))?", re.IGNORECASE
)
_CONSENT = _words("cookies?", "cookie")
_SENDS_CODE = _words("(?:re)?send (?:me )?(?:a |the )?(?:\\w+ )?code", "(?:发送|获取).*验证码")
_PLAIN_CONTROLS = {"textbox", "searchbox", "combobox", "checkbox", "radio", "tab", "columnheader", "treeitem"}


def _spoken(name: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    # Kits space two-character Chinese labels out: "保 存".
    return re.sub(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])", "", text)


def sounds_like_commit(label: str) -> bool:
    """For a step that has not been resolved: whether its label alone suggests a commit."""
    return any(words.search(_spoken(label)) for words in (_DRASTIC, _CHANGES, _PROCEEDS))


def backs_out(aim: Aim) -> bool:
    name = _spoken(aim.element.name) if aim.element else ""
    return bool(_BACKS_OUT.match(name)) and not _DRASTIC.search(name)


def signs_in(aim: Aim, *, in_setup: bool = False) -> bool:
    """Whether this submits credentials and nothing else."""
    name = _spoken(aim.element.name) if aim.element else ""
    typed = [kind for kind in aim.form.fields if kind != "choice"]
    if not 0 < len(typed) <= 4 or "new-password" in typed or typed.count("password") > 1:
        return False
    if _SENDS_CODE.search(name):
        return True
    if _DRASTIC.search(name) or _CHANGES.search(name):
        return False
    if _SIGNS_IN.search(name):
        return True
    if typed.count("other") > (1 if "password" in typed else 0) or "search" in typed:
        return False
    # Outside `setup`, "Next" under an e-mail field may as well enrol that address.
    return (
        in_setup
        or (sorted(typed) == ["password", "user"])
        or (bool(_GOES_ON.search(name)) and _alone(aim.form))
    )


def _alone(form: Form) -> bool:
    return [kind for kind in form.fields if kind != "choice"] in (["user"], ["password"], ["code"])


def searches(aim: Aim) -> bool:
    name = _spoken(aim.element.name) if aim.element else ""
    if _DRASTIC.search(name) or _CHANGES.search(name):
        return False
    # "Go" under a POST form runs a bulk action in many admin pages.
    named = bool(_SEARCHES.search(name)) and not (name == "go" and aim.form.submits == "post")
    return named or aim.form.search or aim.form.submits == "get"


def commit_reason(action: Params, aim: Aim, *, in_setup: bool = False) -> str:
    """Why a step may change the outside world, or nothing where it does not look as if it will."""
    if aim.commits:
        return aim.commits
    if aim.form.filled and aim.element and _ADDS.fullmatch(aim.element.name):
        return f'it says "{aim.element.name}" beside fields that were filled'
    if action.effect is Effect.READ and aim.element:
        # The control that turns a table's pages is clicked, if only to read.
        found = _DRASTIC.search(name := _spoken(aim.element.name)) or _CHANGES.search(name)
        return f'it says "{found[0]}"' if found else ""
    if action.effect is not Effect.TRIGGER or aim.acknowledges:
        return ""
    if signs_in(aim, in_setup=in_setup) or searches(aim):
        return ""
    if aim.form.submits == "post":
        return "it submits a form"
    element = aim.element
    if element is None or element.role in _PLAIN_CONTROLS:
        return ""
    name = _spoken(element.name)
    if aim.leads_away:
        found = _DRASTIC.match(name) if not _A_PLACE.search(name) else None
    elif _CONSENT.search(name) or (element.role != "button" and _A_PLACE.search(name)):
        found = None
    else:
        found = _DRASTIC.search(name) or _CHANGES.search(name) or _PROCEEDS.search(name)
    return f'it says "{found[0]}"' if found else ""

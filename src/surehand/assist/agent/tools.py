"""What the agent may answer."""

from typing import Annotated

from pydantic import Field

from surehand.assist.models.tools import Lenient, Steps, Tool


class Plan(Tool):
    """Tell the person what you mean to do. Nothing happens until they agree."""

    steps: Annotated[list[str], Lenient, Field(min_length=1, max_length=20)]
    """Short sentences, in the language of the task."""
    changes_something: bool = True
    """False where the task only looks something up."""


class Act(Tool):
    """Perform steps in order, up to the first that fails. Give all that you are sure of from this screen."""

    steps: Steps


class Look(Tool):
    """See more of the screen, without changing it."""

    find: str = ""
    """Show only what mentions these words."""
    page: int = Field(1, ge=1)
    picture: bool = False
    """Add a picture, where the text is not enough."""


class Done(Tool):
    """Finish, once the screen shows that the task is done."""

    evidence: str
    """Text on the screen or in the last result, copied exactly, that shows it."""
    answer: str = ""
    """What the task asked to find out, if anything. Get it with a "read" step first."""


class GiveUp(Tool):
    """Stop, where the task cannot be done, is unclear, or needs a person, as for a CAPTCHA."""

    reason: str

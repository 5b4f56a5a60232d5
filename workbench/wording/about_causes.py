"""Why a product has its answer, in a curator's words."""

from workbench.answers.causes import CauseKind
from workbench.curation.products import ProductCause

_SENTENCES = {
    CauseKind.PERSON: "A curator has read the label",
    CauseKind.INGREDIENT: "It contains {}",
    CauseKind.DECLARED: "The label declares {}",
    CauseKind.TRACE: "It may contain {}",
    CauseKind.TEXT: "The text points to {}, which the tags lack",
    CauseKind.IMPLIED: "The catalog stores {}, and we cannot tell whether the label prints it",
    CauseKind.CHANGED: "The label, or what we know of it, has changed since a curator decided on it",
    CauseKind.INCOMPLETE: "We have {}",
    CauseKind.CUT: "We have {}",
    CauseKind.UNREAD: "We have {}",
    CauseKind.UNNAMED: "We do not know the word “{}”",
    CauseKind.UNSCORED: "We know {}, and have no verdict on it yet",
    CauseKind.PORTION: "Mind the portion of {}",
}


def sentence(cause: ProductCause) -> str:
    said = _SENTENCES[cause.kind].format(cause.name)
    remarks = []
    if cause.reason:
        remarks.append(cause.reason)
    if cause.portion:
        remarks.append(f"portion: {cause.portion}")
    if remarks:
        said += f" ({'; '.join(remarks)})"
    return f"{said}."

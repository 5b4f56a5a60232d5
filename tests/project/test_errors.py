import pickle

from workbench import notices
from workbench.errors import UsageError, WorkbenchError


def test_a_terminal_gets_every_part_and_the_desk_gets_no_command():
    error = WorkbenchError("It is not UTF-8.", "line 2", remedy="Save it again.", command="Or give --encoding.")
    assert str(error) == "It is not UTF-8. Save it again. Or give --encoding.\nline 2"
    assert error.plain == "It is not UTF-8. Save it again.\nline 2"


def test_a_curator_who_can_do_nothing_is_told_who_can():
    error = UsageError("No catalog was given.", command="Add --catalog.")
    assert error.plain == "No catalog was given. Whoever runs the desk can look into it."


def test_a_user_s_own_text_stays_whatever_it_looks_like():
    assert WorkbenchError("The action is --help; use `workbench x`.").plain.endswith("--help; use `workbench x`.")


def test_the_parts_outlast_wrapping_warning_and_the_way_to_a_kernel():
    inner = WorkbenchError("It timed out.", remedy="Try again.", command="Raise --statement-timeout.")
    outer = pickle.loads(pickle.dumps(WorkbenchError(inner.message.after("Line 3:"))))
    with notices.collected() as warnings, notices.silenced():
        notices.warn(outer.message)
    [warning] = pickle.loads(pickle.dumps(warnings))
    assert warning == "Line 3: It timed out. Try again. Raise --statement-timeout."
    assert notices.in_plain_words(warning) == "Line 3: It timed out. Try again."

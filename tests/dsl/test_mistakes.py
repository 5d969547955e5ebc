"""Each file in mistakes/ marks its errors with `# error:` and the start of the message."""

from pathlib import Path
from textwrap import dedent

import pytest

from chitlang.interpreter import RulesError, load

FILES = sorted(Path(__file__).with_name("mistakes").glob("*.chit"))


def refusal(game, *mods):
    with pytest.raises(RulesError) as caught:
        load(game, mods, examples=True)
    return caught.value


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_the_marked_errors_are_reported_and_no_others(file):
    missing = [
        (number, start.strip())
        for number, line in enumerate(file.read_text(encoding="utf-8").split("\n"), start=1)
        for start in line.split("# error:")[1:]
    ]
    surplus = []
    for diagnostic in refusal(file).diagnostics:
        span, message = diagnostic.labels[0].span, diagnostic.message
        line = span.line if Path(span.source.name) == file else str(span)
        if marks := [mark for mark in missing if mark[0] == line and message.startswith(mark[1])]:
            missing.remove(marks[0])
        else:
            surplus.append((line, message))
    report = [f"missing on line {line}: {start}" for line, start in missing]
    report += [f"surplus on line {line}: {message}" for line, message in surplus]
    if report:
        pytest.fail("\n".join(report), pytrace=False)


@pytest.fixture
def shown(rules, tmp_path):
    def what_the_user_sees(*texts):
        with pytest.raises(RulesError) as caught:
            rules(*texts)
        return f"{caught.value}\n".replace(f"{tmp_path.as_posix()}/", "")

    return what_the_user_sees


def test_a_misspelt_name_is_underlined_with_a_suggestion(shown):
    assert shown("var turn = 1\nvalue late = trun > 9") == dedent("""\
        error: Unknown name
          ┌─ game.chit:2:14
        2 │ value late = trun > 9
          │              ^^^^ there is no name `trun`

        Hint: Did you mean `turn`?
    """)


def test_a_second_label_shows_the_declaration(shown):
    assert shown("value double(n: Whole) = n * 2\nvalue four = double(2, 2)") == dedent("""\
        error: Too many values
          ┌─ game.chit:2:14
        2 │ value four = double(2, 2)
          │              ^^^^^^^^^^^^ this gives 2, but `double(n)` takes 1
          ┌─ game.chit:1:7
        1 │ value double(n: Whole) = n * 2
          │       ^^^^^^ declared here
    """)


def test_errors_come_in_order_and_tabs_do_not_shift_the_underline(shown):
    assert shown('procedure greet:\n\tlog "{1 + yes}"\nevent raid\n\tlog "Raid"') == dedent("""\
        error: Wrong sort of value
          ┌─ game.chit:2:12
        2 │     log "{1 + yes}"
          │               ^^^ this is yes or no, but a number is needed

        error: Missing colon
          ┌─ game.chit:3:11
        3 │ event raid
          │           ^ expected `:` here, since the next line is indented
    """)


def test_two_mods_that_disagree_are_both_quoted(shown):
    mods = ("replace value might = 2", "replace value might = 3")
    assert shown("value might = 1", *mods) == dedent("""\
        error: Two changes to `might`
          ┌─ mod1.chit:1:1
        1 │ replace value might = 2
          │ ^^^^^^^^^^^^^^^^^^^^^^^ this says one thing
          ┌─ mod2.chit:1:1
        1 │ replace value might = 3
          │ ^^^^^^^^^^^^^^^^^^^^^^^ and this says another

        Hint: Remove one, or settle it in a mod that uses both files and makes its own change.
    """)


def test_an_unclosed_quote_is_explained(shown):
    assert shown('value motto = "Onward') == dedent("""\
        error: Unexpected `"`
          ┌─ game.chit:1:15
        1 │ value motto = "Onward
          │               ^ expected a value here

        Hint: Text must close with a quote on the same line, and hold no control characters.
    """)


def test_a_long_line_is_cut_around_the_mistake(shown):
    _, _, quoted, underline = shown("value sum = " + "1 + " * 200 + "oops").splitlines()
    assert len(quoted) < 120
    assert quoted.index("oops") == underline.index("^^^^")


def test_a_file_cannot_send_commands_to_the_terminal(shown):
    assert "value v = oops  # \ufffd[2J\n" in shown("value v = oops  # \x1b[2J")


def test_mistakes_that_belong_to_no_line(write, tmp_path):
    def message(*arguments):
        [diagnostic] = refusal(*arguments).diagnostics
        return diagnostic.message

    assert message(tmp_path) == f"The folder `{tmp_path}` holds no .chit files"
    assert message("tictactoe") == "There is no game `tictactoe`. Did you mean `tic-tac-toe`?"
    assert message("tic-tac-toe", "absent") == "There is no mod `absent`"
    assert message(write("kind Unit")).startswith("This game has no scenario")

import pytest

from loglog_gui.engine.corpus.fields import describe_field


@pytest.mark.parametrize(
    ("field", "described"),
    [("name:1", "name part 1"), ("Name:1", "name part 1"), ("folder :2", "folder level 2"), ("a:1", "column “a:1”")],
)
def test_a_field_is_described_as_it_is_read(field, described):
    assert describe_field(field) == described

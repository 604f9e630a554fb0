"""Chats, posts, and the exports of labelling tools."""

import json

import pytest

import loglog_gui as ll
from loglog_gui.engine.corpus.breakdown import break_down
from tests.documents import as_csv, as_zip, load, load_file, pairs
from tests.support import write_folder

SAID = ["Très bien, see you at 10:30", "The ferry is late\nagain"]
TIMES = [1707818400, 1710410400]  # 13 February and 14 March 2024
MANGLED = [each.encode().decode("latin-1") for each in SAID]
ISO = ["2024-02-13T10:00:00", "2024-03-14T10:00:00"]
WHO = ["Ann", "Bo"]


def each(make):
    return [make(n) for n in range(2)]


TELEGRAM = [
    {"id": 1, "type": "service", "date": ISO[0], "actor": "Ann", "action": "create_group", "text": ""},
    *each(
        lambda n: {
            "type": "message",
            "date": ISO[n],
            "from": WHO[n],
            "from_id": "u1",
            "text": [{"type": "link", "text": SAID[n][:4]}, SAID[n][4:]],
        }
    ),
    {"type": "message", "date": ISO[1], "from": "Bo", "photo": "a.jpg", "text": ""},
]
MESSENGER = {
    "title": "Club",
    "messages": [
        *each(lambda n: {"sender_name": WHO[n], "timestamp_ms": TIMES[n] * 1000, "content": MANGLED[n]}),
        {"sender_name": "Bo", "timestamp_ms": 1, "photos": []},
    ],
}
TWEETS = "window.YTD.tweets.part0 = " + json.dumps(
    each(
        lambda n: {
            "tweet": {
                "full_text": SAID[n],
                "created_at": ["Tue Feb 13 10:00:00 +0000 2024", "Thu Mar 14 10:00:00 +0000 2024"][n],
            }
        }
    )
)
IPHONE = (
    "[13.02.24, 09:00:00] Club: \u200eMessages and calls are end-to-end encrypted.\r\n"
    f"[13.02.24, 10:00:00] Ann: {SAID[0]}\r\n\u200e[14.03.24, 09:00:00] Bo: \u200eimage omitted\r\n"
    f"[14.03.24, 10:00:00] Bo: {SAID[1]} \u200e<This message was edited>\r\n"
)
ANDROID = (
    f"2/13/24, 9:00\u202fAM - Ann created group “Club”\n2/13/24, 10:00\u202fAM - Ann: {SAID[0]}\n"
    f"3/14/24, 9:00\u202fPM - Bo: <Media omitted>\n3/14/24, 10:00\u202fPM - Bo: {SAID[1]}"
    " <Diese Nachricht wurde bearbeitet.>\n3/14/24, 10:01\u202fPM - Bo: This message was deleted\n"
)
EXPORTS = {
    "result.json": {"name": "Club", "messages": TELEGRAM},
    "pasted.txt": ANDROID.replace("\n", "\r").replace(" ", "\xa0"),
    "account.json": {
        "contacts": {"list": [{"first_name": "A"}]},
        "chats": {"list": [{"name": "A", "messages": TELEGRAM[:2]}, {"name": "B", "messages": TELEGRAM[2:]}]},
    },
    "message_1.json": MESSENGER,
    "your_posts_1.json": each(
        lambda n: {
            "timestamp": TIMES[n],
            "data": [{"post": MANGLED[n]}, {"update_timestamp": 1}],
            "title": "Ann updated her status.",
        }
    ),
    "comments.json": {
        "comments_v2": each(
            lambda n: {"timestamp": TIMES[n], "data": [{"comment": {"comment": MANGLED[n], "author": WHO[n]}}]}
        )
    },
    "posts_1.json": each(lambda n: {"media": [{"uri": "a.jpg", "creation_timestamp": TIMES[n], "title": MANGLED[n]}]}),
    "post_comments_1.json": each(
        lambda n: {"string_map_data": {"Comment": {"value": MANGLED[n]}, "Time": {"timestamp": TIMES[n]}}}
    ),
    "tweets.js": TWEETS,
    "direct-messages.js": "window.YTD.direct_messages.part0 = "
    + json.dumps(
        [
            {
                "dmConversation": {
                    "messages": each(
                        lambda n: {
                            "messageCreate": {"text": SAID[n], "senderId": WHO[n], "createdAt": ISO[n] + ".000Z"}
                        }
                    )
                }
            }
        ]
    ),
    "_chat.txt": IPHONE,
    "WhatsApp Chat with Bo.txt": ANDROID,
}


def content_of(name):
    return EXPORTS[name] if isinstance(EXPORTS[name], str) else json.dumps(EXPORTS[name])


def check(corpus):
    assert pairs(corpus) == [("", text) for text in SAID]
    assert corpus.documents.fields.get("sender", WHO) == WHO
    assert break_down(corpus.documents, "date", "day").names == ("2024-02-13", "2024-03-14")
    assert not [remark for remark in corpus.report.remarks if remark.notable or remark.skipped]


@pytest.mark.parametrize("name", EXPORTS)
def test_each_message_is_a_document_with_its_sender_and_date(tmp_path, name):
    check(load_file(tmp_path, name, content_of(name)))


@pytest.mark.parametrize("path", ["data/tweets.js", "messages/inbox/club_1/message_1.json", "result.json", "_chat.txt"])
def test_the_rest_of_an_archive_is_passed_over(tmp_path, path):
    rest = {
        "media/a.jpg": b"\xff\xd8\xff",
        "data/account.js": "window.YTD.account.part0 = []",
        "index.html": "<p>Hello",
    }
    check(load_file(tmp_path, "archive.zip", as_zip({path: content_of(path.rpartition("/")[2])} | rest)))


def test_several_threads_are_one_table(tmp_path):
    threads = {
        f"inbox/{n}/message_1.json": json.dumps({"title": n, "messages": [MESSENGER["messages"][at]]})
        for at, n in enumerate("ab")
    }
    corpus = load(write_folder(tmp_path, threads))
    check(corpus)
    assert corpus.documents.fields["chat"] == ["a", "b"]


def test_a_log_and_a_diary_are_no_chats(tmp_path):
    log = "".join(f"13/02/2024 10:0{n} - INFO: started {n}\n" for n in range(3))
    assert len(load_file(tmp_path, "a.txt", log)) == 1
    assert len(load_file(tmp_path, "b.txt", "13/02/2024, 10:00 - We sailed.\nLater: rain.\n")) == 1


def task(text, *answers, cancelled=False):
    results = ([{"from_name": "mood", "type": "choices", "value": {"choices": choices}}] for choices in answers)
    return {
        "id": 1,
        "data": {"review": text},
        "annotations": [{"result": each, "was_cancelled": cancelled} for each in results],
    }


def test_label_studios_tasks_have_a_label_where_their_annotators_agree(tmp_path):
    tasks = [
        task("the tide is high", ["glad"], ["glad"]),
        task("the tide is low", ["sad"], ["glad"]),
        task("the ferry is late", ["sad"], cancelled=True),
        task("the gulls are loud"),
        *[task("the pier is shut", ["sad"])] * 8,
    ]
    tasks[0]["annotations"][0]["result"][0]["from_name"] += ". "
    del tasks[0]["annotations"][1]
    corpus = load_file(tmp_path, "project-1.json", json.dumps(tasks))
    assert pairs(corpus)[:5] == [
        (label, each["data"]["review"]) for label, each in zip(["glad", "", "", "", "sad"], tasks, strict=False)
    ]


def test_its_table_has_a_row_for_each_annotator_and_a_column_named_after_the_question(tmp_path):
    rows = [[n, n % 2, "ab"[n // 2 % 2] if n else "b", n // 2, 2.5, f"the text of task {n // 2}"] for n in range(20)]
    path = write_folder(
        tmp_path, {"t.csv": as_csv([["annotation_id", "annotator", "choice", "id", "lead_time", "text"], *rows])}
    )
    assert ll.load_corpus(path / "t.csv").labels == [None, *"babababab"]


def test_doccanos_files_for_each_user_are_merged(tmp_path):
    def lines(*labels):
        return "\n".join(
            json.dumps({"id": n, "text": f"text {n}", "label": each, "Comments": []}) for n, each in enumerate(labels)
        )

    corpus = load_file(
        tmp_path,
        "all.zip",
        as_zip({"ann.jsonl": lines(["a"], ["a"], [], []), "bo.jsonl": lines(["a"], ["b"], ["b"], [])}),
    )
    assert [label for label, _ in pairs(corpus)] == ["a", "", "b", ""]


def test_doccanos_codes_and_label_studios_choices_are_parted(tmp_path):
    for both in "C++#Rust", '{"choices": ["C++", "Rust"]}':
        rows = [
            [f"a post on code {n}", cell] for n, cell in enumerate(["C#", "C++", "Rust", both.replace("C++#", "Go#")])
        ]
        corpus = ll.load_corpus(
            write_folder(tmp_path, {"t.csv": as_csv([["text", "label"], *rows, ["more", "Go"]])}) / "t.csv"
        )
        assert (corpus.task, set(corpus.classes)) == ("several", {"C#", "C++", "Go", "Rust"})


def test_a_highlight_of_taguettes_gets_all_its_tags(tmp_path):
    rows = [[n // 2, "one.docx", "abc"[n % 3], f"the passage number {n // 2}"] for n in range(12)]
    path = write_folder(tmp_path, {"t.csv": as_csv([["id", "document", "tag", "content"], *rows])})
    assert ll.load_corpus(path / "t.csv").labels == ["a; b", "a; c", "b; c"] * 2


@pytest.mark.parametrize("spans", [[[0, 3, "X"]], [{"start": 0, "end": 3, "labels": ["X"]}]])
def test_spans_are_no_labels(tmp_path, spans):
    lines = "\n".join(json.dumps({"text": f"the text {n}", "label": spans}) for n in range(12))
    assert load_file(tmp_path, "t.jsonl", lines).targets.classes == ()


def test_numbered_labels_take_their_names_from_the_column_beside_them(tmp_path):
    rows = [[f"the text {n}", n % 2, ["sea", "sky"][n % 2]] for n in range(12)]
    assert load_file(tmp_path, "t.csv", as_csv([["text", "label", "label_name"], *rows])).targets.classes == (
        "sea",
        "sky",
    )

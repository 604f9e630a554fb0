"""Chinese words, by Jieba's dictionary. Saved models rely on it, so its version is held in pyproject.toml."""

from functools import lru_cache


@lru_cache(1 << 16)
def _parts(word: str) -> tuple[str, ...]:
    """A compound is parted if both parts are commoner than the whole, so that a search for 北京 finds 北京大学."""
    from rjieba import has_word, suggest_freq

    for cut in range(2, len(word)):
        if all(has_word(part) and suggest_freq(part) > suggest_freq(word) for part in (word[:cut], word[cut:])):
            return _parts(word[:cut]) + _parts(word[cut:])
    return (word,)


def chinese_words(run: str) -> list[str]:
    """Joined, they are `run`. What the dictionary lacks stays in single characters, and is not guessed at."""
    import rjieba

    return [part for word in rjieba.cut(run, False) for part in _parts(word)]

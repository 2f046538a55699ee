import random

from fontsearch.briefs.typos import Spellings
from fontsearch.words.spelling import near_spellings


def test_the_shortlist_holds_every_word_that_is_one_slip_away():
    chance = random.Random(0)

    def spelt(letters):
        return "".join(chance.choices(letters, k=chance.randint(1, 8)))

    for _ in range(200):
        words = [spelt("abcé") for _ in range(60)]
        spellings = Spellings(words)
        for typo in (spelt("abc") for _ in range(20)):
            near = (word for slips, word in near_spellings(typo, words) if slips <= 1)
            assert spellings.one_slip_from(typo) == next(near, None)

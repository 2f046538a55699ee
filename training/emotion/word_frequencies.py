"""Write the table that tells English from other languages in Latin letters.

python -m training.emotion.word_frequencies
"""

import numpy as np
import wordfreq

from fontsearch.speech.readable import FREQUENCIES, RAREST, key, latin_words
from fontsearch.storage import bundled

LANGUAGES = "en ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi"
ENGLISH_WORDS, OTHER_WORDS = 20_000, 4_000


def main() -> None:
    codes = LANGUAGES.split()
    tables = [wordfreq.get_frequency_dict(code) for code in codes]
    words = {
        key(word): word
        for code in codes
        for word in wordfreq.top_n_list(code, ENGLISH_WORDS if code == "en" else OTHER_WORDS)
        if latin_words(word) == [word]
    }
    keys = sorted(words)
    shares = np.array([[table.get(words[at], 0) for table in tables] for at in keys])
    logs = np.log(np.maximum(shares / RAREST, 1)).round().astype(np.uint8)
    np.savez_compressed(bundled(FREQUENCIES), keys=np.array(keys, np.uint32), logs=logs)


if __name__ == "__main__":
    main()

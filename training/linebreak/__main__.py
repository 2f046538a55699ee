"""Rebuild the bundled models: python -m training.linebreak DATA WORK [phrases] [en] [ja]"""

from fontsearch.linebreak import phrases
from fontsearch.linebreak.model import FORMAT
from fontsearch.packs import write_pack
from fontsearch.storage import bundled
from training.linebreak.export import export
from training.linebreak.phrase_model import fit_phrases
from training.linebreak.recipes import FOLDS, command_line

shop, chosen = command_line(__doc__, ["phrases", "en", "ja"])
if "phrases" in chosen:
    weights = fit_phrases(shop.data, shop.seed)
    write_pack(bundled(phrases.FILE), phrases.KIND, FORMAT, {"weights": weights})
if "en" in chosen:
    policy = shop.policy([(shop.english(), shop.fold("en", 1))])
    export(shop.english(), policy, shop.fold("en", 1), bundled("linebreak-en.onnx"))
if "ja" in chosen:
    # The bundled model learns from every talk, so its thresholds come from the folds' models.
    folds = [(shop.japanese_fold(n), shop.fold("ja", (n + 1) % FOLDS)) for n in range(FOLDS)]
    export(
        shop.japanese("all", shop.talks["ja"]),
        shop.policy(folds),
        shop.talks["ja"],
        bundled("linebreak-ja.onnx"),
    )

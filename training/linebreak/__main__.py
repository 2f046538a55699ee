"""Rebuild the bundled models: python -m training.linebreak DATA WORK [phrases] [en] [ja]"""

from fontsearch.languages import bunsetsu
from fontsearch.packs import write_pack
from fontsearch.storage import bundled
from training.linebreak.bunsetsu_model import fit_bunsetsu
from training.linebreak.export import export
from training.linebreak.recipes import FOLDS, command_line

shop, chosen = command_line(__doc__, ["phrases", "en", "ja"])
if "phrases" in chosen:
    weights = fit_bunsetsu(shop.data, shop.seed)
    write_pack(bundled(bunsetsu.FILE), bunsetsu.KIND, bunsetsu.FORMAT, {"weights": weights})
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

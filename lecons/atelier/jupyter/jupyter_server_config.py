"""Lu par Jupyter quand ce dossier est dans JUPYTER_CONFIG_PATH : `atelier ouvrir`, le hub."""

from pathlib import Path

c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.LabApp.extra_labextensions_path.append(str(Path(__file__).with_name("extensions")))

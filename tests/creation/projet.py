"""De quoi essayer le projet qu'écrit `atelier nouveau`."""

import re


def contenu(dossier):
    return {
        f.relative_to(dossier).as_posix(): f.read_bytes() for f in dossier.rglob("*") if f.is_file()
    }


def suivre_le_readme(projet):
    """Ajoute à l'agent les deux outils que montre le README, tels qu'ils y sont écrits."""
    readme = (projet / "README.md").read_text(encoding="utf-8")
    exemples = "\n\n".join(re.findall(r"```python\n(.*?)```", readme, re.DOTALL))
    agent = projet / "mon_agent/agent.py"
    texte = agent.read_text(encoding="utf-8").replace("def creer_app", f"{exemples}\ndef creer_app")
    outils = "[consulter_le_stock, commande_approuvee, lire_une_piece]"
    agent.write_text(texte.replace("[consulter_le_stock]", outils), encoding="utf-8")

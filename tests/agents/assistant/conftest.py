import pytest


@pytest.fixture
def ecrire_skill(tmp_path):
    """Écrit un skill dans tmp_path/skills, et rend son dossier."""

    def ecrire(nom="essai", texte=None, fichiers=()):
        texte = texte or f"---\nname: {nom}\ndescription: Un essai.\n---\nLe corps.\n"
        dossier = tmp_path / "skills" / nom
        for chemin, contenu in {"SKILL.md": texte, **dict(fichiers)}.items():
            (dossier / chemin).parent.mkdir(parents=True, exist_ok=True)
            (dossier / chemin).write_bytes(
                contenu.encode() if isinstance(contenu, str) else contenu
            )
        return dossier

    return ecrire

import pytest

from atelier.cli import main
from atelier.cours.code import oublier


@pytest.fixture
def cours(tmp_path, capsys):
    assert main(["creer", str(tmp_path / "mon cours")]) == 0
    capsys.readouterr()
    return tmp_path / "mon cours"


@pytest.fixture
def lancer(cours, capsys):
    """Le code de sortie d'un verbe sur ce cours, et tout ce qu'il affiche."""

    def _lancer(*arguments):
        oublier()  # comme un nouveau processus
        code = main([*map(str, arguments), "--cours", str(cours)])
        return code, "".join(capsys.readouterr())

    return _lancer

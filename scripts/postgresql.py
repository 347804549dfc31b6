"""Un vrai PostgreSQL, jetable, pour les tests et les bancs."""

import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def programmes() -> Path | None:
    """Le dossier d'initdb et de pg_ctl, que Debian ne met pas sur le PATH ; sinon, None."""
    candidats = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    return next((Path(initdb).resolve().parent for initdb in candidats if initdb), None)


@contextmanager
def serveur_jetable() -> Iterator[str]:
    """Donne son adresse, sans nom de base. Il n'écoute que 127.0.0.1, et veut un mot de passe."""
    from scripts.navigateur import port_libre

    # PostgreSQL refuse de tourner sous root.
    compte = {"user": "postgres"} if os.name == "posix" and os.geteuid() == 0 else {}
    secret, port = secrets.token_hex(12), port_libre()
    with tempfile.TemporaryDirectory(prefix="postgresql-") as nom:
        dossier = Path(nom)
        (dossier / "secret").write_text(secret, encoding="utf-8")
        if compte:
            for chemin in (dossier, dossier / "secret"):
                shutil.chown(chemin, **compte)

        def lancer(programme: str, *arguments: str) -> None:
            commande = [programmes() / programme, "-D", "base", *arguments]
            sans_pg = {cle: v for cle, v in os.environ.items() if not cle.startswith("PG")}
            with (dossier / "journal").open("a+", encoding="utf-8", errors="replace") as journal:
                sorties = {"stdout": journal, "stderr": journal}
                issue = subprocess.run(commande, cwd=dossier, env=sans_pg, **sorties, **compte)
                journal.seek(0)
                assert issue.returncode == 0, journal.read()

        acces = ["--username=atelier", "--pwfile=secret", "--auth=scram-sha-256"]
        lancer("initdb", *acces, "--encoding=UTF8", "--no-locale", "--no-sync")
        with (dossier / "base" / "postgresql.conf").open("a", encoding="utf-8") as reglages:
            reglages.write(f"listen_addresses = '127.0.0.1'\nport = {port}\n")
            reglages.write("unix_socket_directories = ''\nfsync = off\n")
        lancer("pg_ctl", "start", "--wait")
        try:
            yield f"postgresql://atelier:{secret}@127.0.0.1:{port}"
        finally:
            lancer("pg_ctl", "stop", "--wait", "--mode=immediate")

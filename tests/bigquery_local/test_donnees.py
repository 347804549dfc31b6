"""Les données synthétiques : leur taille, leur cohérence, leur cache."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from atelier.bigquery_local import cache, copie_sqlite, fabrication, preparer_donnees
from atelier.bigquery_local.tables import COLONNES, LIGNES
from atelier.socle.erreurs import ErreurAtelier


@pytest.mark.parametrize("table", LIGNES)
def test_taille_cles_et_colonnes(table, lire, a_blanc):
    cle, n = next(iter(COLONNES[table])), LIGNES[table]
    requete = f"SELECT COUNT(*), COUNT(DISTINCT {cle}), MIN({cle}), MAX({cle}) FROM #{table}"
    assert lire(requete) == [(n, n, 1, n)]
    schema = a_blanc(f"SELECT * FROM #{table}").schema
    assert [(c.name, c.field_type) for c in schema] == list(COLONNES[table].items())


COHERENCES = {
    "order_items": """SELECT COUNT(*) FROM #order_items a
        JOIN #orders o USING (order_id, user_id, status, created_at)
        JOIN #products p ON p.id = a.product_id AND p.retail_price = a.sale_price
        JOIN #inventory_items s ON s.id = a.inventory_item_id AND s.product_id = p.id
        WHERE s.sold_at = a.created_at AND s.created_at < s.sold_at AND s.product_sku = p.sku""",
    "orders": """SELECT COUNT(*) FROM #orders o JOIN #users u ON u.id = o.user_id
        JOIN (SELECT order_id, COUNT(*) AS n FROM #order_items GROUP BY 1) USING (order_id)
        WHERE n = num_of_item AND o.gender = u.gender AND u.created_at < o.created_at
          AND IFNULL(o.created_at < shipped_at, status IN ('Processing', 'Cancelled'))
          AND IFNULL(shipped_at < delivered_at, status NOT IN ('Complete', 'Returned'))
          AND IFNULL(delivered_at < returned_at, status != 'Returned')""",
    "products": """SELECT COUNT(*) FROM #products JOIN #distribution_centers c
        ON c.id = distribution_center_id WHERE cost BETWEEN 0.01 AND retail_price""",
    "users": "SELECT COUNT(DISTINCT email) FROM #users WHERE ENDS_WITH(email, '@example.com')",
}


@pytest.mark.parametrize("table", COHERENCES)
def test_chaque_ligne_s_accorde_avec_les_autres_tables(table, lire):
    assert lire(COHERENCES[table]) == [(LIGNES[table],)]


def test_chaque_article_vendu_a_son_evenement_d_achat(lire):
    requete = """SELECT COUNT(DISTINCT a.id) FROM #order_items a JOIN #events e
        USING (user_id, created_at) WHERE event_type = 'purchase'"""
    assert lire(requete) == [(LIGNES["order_items"],)]


def test_la_copie_sqlite_est_un_extrait_qui_se_remet_a_neuf(tmp_path, lire):
    with closing(sqlite3.connect(copie_sqlite(tmp_path / "b.sqlite"))) as base:
        base.execute("DROP TABLE order_items")
    with closing(sqlite3.connect(copie_sqlite(tmp_path / "b.sqlite"))) as base:
        ventes = "SELECT COUNT(*), SUM(sale_price) FROM {} WHERE user_id <= 2000"
        extrait = base.execute(ventes.format("order_items JOIN products p ON p.id = product_id"))
        assert extrait.fetchall() == lire(ventes.format("#order_items"))


@pytest.fixture
def fabrications(monkeypatch, tmp_path):
    """Un cache vide, et une fabrication instantanée dont on compte les appels."""
    appels = []

    def fabriquer(base, extrait, graine, annoncer):
        appels.append(graine)
        annoncer("orders")
        base.write_text("base")
        extrait.write_text("extrait")

    monkeypatch.setenv("ATELIER_CACHE", str(tmp_path))
    monkeypatch.setattr(fabrication, "fabriquer", fabriquer)
    return appels


def test_un_cache_chaud_s_ouvre_sans_rien_ecrire(fabrications, tmp_path, capsys):
    dossier = preparer_donnees()
    assert "3/7 orders" in "".join(capsys.readouterr())
    dossier.with_suffix(".verrou").unlink(missing_ok=True)
    assert preparer_donnees() == dossier
    assert (fabrications, list(tmp_path.iterdir())) == ([1], [dossier])


def test_un_cache_tronque_ou_un_chantier_abandonne_est_refait(fabrications):
    dossier = preparer_donnees()
    (dossier / cache.BASE).write_text("")
    dossier.with_suffix(".chantier").mkdir()
    (dossier.with_suffix(".chantier") / "reste").touch()
    assert (preparer_donnees() / cache.BASE).read_text() == "base"
    assert not (dossier / "reste").exists()


def test_une_interruption_ne_laisse_pas_de_cache(monkeypatch, tmp_path):
    def interrompre(table):
        if table == "users":
            raise KeyboardInterrupt

    monkeypatch.setenv("ATELIER_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "_afficher_progression", interrompre)
    with pytest.raises(KeyboardInterrupt):
        preparer_donnees()
    assert [f for f in tmp_path.iterdir() if f.suffix != ".verrou"] == []


def test_deux_processus_ne_fabriquent_qu_une_fois_les_memes_donnees(monkeypatch, tmp_path):
    reference = (preparer_donnees() / cache.EXTRAIT).read_bytes()
    monkeypatch.setenv("ATELIER_CACHE", str(tmp_path))
    code = "from atelier.bigquery_local import *; print(interroger('SELECT 1 AS n')[0])"
    deux = [subprocess.Popen([sys.executable, "-c", code], stdout=-1, stderr=-2) for _ in range(2)]
    sorties = b"".join(processus.communicate()[0] for processus in deux)
    assert (sorties.count(b"[{'n': 1}]"), sorties.count(b"7/7")) == (2, 1)
    assert (preparer_donnees() / cache.EXTRAIT).read_bytes() == reference


def test_un_reglage_inutilisable_est_explique(monkeypatch, tmp_path):
    (tmp_path / "fichier").touch()
    monkeypatch.setenv("ATELIER_CACHE", str(tmp_path / "fichier"))
    with pytest.raises(ErreurAtelier, match="Donnez à ATELIER_CACHE"):
        preparer_donnees()
    monkeypatch.setenv("ATELIER_GRAINE_BOUTIQUE", "sept")
    with pytest.raises(ErreurAtelier, match="un entier"):
        preparer_donnees()


def test_importer_le_paquet_ne_charge_et_ne_demarre_rien():
    code = (
        "import sys, threading, atelier.bigquery_local;"
        "print({'duckdb', 'sqlglot', 'google.adk'} & set(sys.modules), threading.active_count())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [
        "set()",
        "1",
    ]

"""Ce qu'ont en commun les widgets du cours : ils ne vivent qu'avec leur noyau."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ipywidgets
from IPython.display import display

from atelier.affichage.vue import Vue, encart


class Boite(ipywidgets.VBox):
    """Quand le noyau manque, `avis` remplace ses éléments de classe `atelier-saisie`."""

    def __init__(self, avis: tuple[str, str]) -> None:
        super().__init__()
        self.add_class("atelier-boite")
        self._avis, self._classe_de_l_avis = avis, f"avis-{self.model_id}"
        self._boucle: asyncio.AbstractEventLoop | None = None
        with suppress(RuntimeError):
            self._boucle = asyncio.get_running_loop()

    def _rappel(self, fonction: Callable[..., None]) -> Callable[..., None]:
        """Le noyau peut recevoir un clic dans un autre fil : la boîte, elle, reste dans le sien."""

        def appeler(*arguments: Any) -> None:
            if self._boucle and self._boucle.is_running():
                self._boucle.call_soon_threadsafe(fonction, *arguments)
            else:
                fonction(*arguments)

        return appeler

    def _page(self, html: str) -> str:
        """Seule une boîte vivante porte cette règle, qui cache l'avis affiché sous elle."""
        return Vue(
            f"<style>.{self._classe_de_l_avis} {{ display: none; }}</style>{html}", ""
        ).page()

    def _ipython_display_(self) -> None:
        """L'avis est une sortie ordinaire : il reste dans le notebook quand la boîte a disparu."""
        display(self._repr_mimebundle_(), raw=True)
        avis = encart(*self._avis).html
        display(Vue(f'<div class="inactive {self._classe_de_l_avis}">{avis}</div>', ""))

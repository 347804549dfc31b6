"use strict";

const STATIQUE = new URL(".", document.currentScript.src);

// La recherche ignore les accents, comme l'index (conf.py), et ses extraits sautent ce qui est caché.
if (typeof Search !== "undefined") {
  const Francais = window.Stemmer;
  window.Stemmer = function () {
    const racines = new Francais();
    this.stemWord = (mot) => racines.stemWord(mot.normalize("NFD").replace(/\p{M}/gu, ""));
  };
  const enTexte = Search.htmlToText;
  Search.htmlToText = (html, ancre) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll(".no-search").forEach((element) => element.remove());
    return enTexte(page.body.innerHTML, ancre);
  };
}

for (const tableau of document.querySelectorAll("table.docutils")) {
  const titres = [...tableau.querySelectorAll("th")].map((titre) => titre.textContent.trim());
  tableau.classList.add("empile");
  for (const cellule of tableau.querySelectorAll("td")) {
    if (titres[cellule.cellIndex]) cellule.dataset.titre = titres[cellule.cellIndex];
    cellule.classList.toggle("vide", !cellule.textContent.trim());
  }
}

const diagrammes = [...document.querySelectorAll(".diagramme")].map((cadre) => [cadre, cadre.textContent]);
const systemeSombre = matchMedia("(prefers-color-scheme: dark)");
const etroit = matchMedia("(max-width: 46em)");
let numero = 0;

async function dessiner() {
  const choix = document.body.dataset.theme;
  const sombre = choix === "dark" || (choix !== "light" && systemeSombre.matches);
  const fontFamily = getComputedStyle(document.body).fontFamily;
  const sequence = etroit.matches ? { wrap: true, width: 135, actorMargin: 10, diagramMarginX: 2 } : {};
  mermaid.initialize({ startOnLoad: false, theme: sombre ? "dark" : "neutral", fontFamily, sequence });
  for (const [cadre, texte] of diagrammes) {
    const source = etroit.matches ? texte.replace(/^flowchart LR/, "flowchart TB") : texte;
    cadre.innerHTML = (await mermaid.render(`diagramme-${numero++}`, source)).svg;
    // Plus petit, il ne se lirait plus : il défile alors dans son cadre.
    const dessin = cadre.firstElementChild;
    dessin.style.minWidth = `${0.62 * dessin.viewBox.baseVal.width}px`;
  }
}

if (diagrammes.length) {
  const script = document.createElement("script");
  script.src = new URL("mermaid/mermaid.min.js", STATIQUE);
  script.onload = () => {
    let enCours = Promise.resolve();
    const redessiner = () => (enCours = enCours.then(dessiner, dessiner));
    redessiner();
    new MutationObserver(redessiner).observe(document.body, { attributeFilter: ["data-theme"] });
    systemeSombre.addEventListener("change", redessiner);
    etroit.addEventListener("change", redessiner);
  };
  document.head.append(script);
}

"""Un faux serveur compatible OpenAI, sur la boucle locale. Il récite ses réponses.

Comme les gabarits de Mistral, il refuse les rôles qui n'alternent pas.
"""

import json

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, Response, StreamingResponse

USAGE = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}


def outil(nom, arguments="{}"):
    appel = {"id": "a1", "type": "function", "function": {"name": nom, "arguments": arguments}}
    return {"tool_calls": [appel]}


def refus(statut, message, **champs):
    return JSONResponse({"error": {"message": message, **champs}}, statut, {"Retry-After": "0"})


def application(reponses, recues):
    """Une réponse est un texte, un `refus` ou un message.

    Dans un message, `fin` donne `finish_reason`, et `champs` ceux du premier niveau.
    """
    app = FastAPI()

    @app.post("/v1/chat/completions")
    async def repondre(requete: Request):
        corps = await requete.json()
        recues.append((requete.headers["authorization"], corps))
        reponse = _mauvais_ordre(corps["messages"]) or reponses.pop(0)
        if isinstance(reponse, Response):
            return reponse
        message = {"content": reponse} if isinstance(reponse, str) else dict(reponse)
        fin = message.pop("fin", "stop")
        champs = message.pop("champs", {})
        if corps.get("stream"):
            lignes = [f"data: {json.dumps(m | champs)}\n\n" for m in _morceaux(message, fin)]
            return StreamingResponse([*lignes, "data: [DONE]\n\n"], media_type="text/event-stream")
        choix = {"index": 0, "finish_reason": fin, "message": {"role": "assistant", **message}}
        return {"id": "r", "model": "factice", "choices": [choix], "usage": USAGE} | champs

    return app


def _mauvais_ordre(messages):
    roles = [
        m["role"] for m in messages if m["role"] in ("user", "assistant") and "tool_calls" not in m
    ]
    if roles != ["user", "assistant"] * (len(roles) // 2) + ["user"]:
        return refus(400, "conversation roles must alternate user and assistant roles")
    return None


def _morceaux(message, fin):
    contenu = message.get("content") or ""
    if isinstance(contenu, list):
        deltas = [{"content": [bloc]} for bloc in contenu]
    else:
        deltas = [{"content": contenu[debut : debut + 3]} for debut in range(0, len(contenu), 3)]
    deltas += [
        {"tool_calls": [a | {"index": n}]} for n, a in enumerate(message.get("tool_calls", []))
    ]
    for delta in deltas:
        yield {"choices": [{"index": 0, "delta": delta}]}
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": fin}]}
    yield {"choices": [], "usage": USAGE}

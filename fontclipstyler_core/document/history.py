"""Undo and redo. Documents are frozen values, so a history is only a row of them."""

from dataclasses import dataclass, replace

from fontclipstyler_core.document.document import Document

MAX_STEPS = 200
MAX_PHOTOS = 5  # opening another photo is a step too, and each that is remembered takes its memory


@dataclass(frozen=True)
class History:
    current: Document
    past: tuple[Document, ...] = ()
    future: tuple[Document, ...] = ()  # the next one first
    gesture: str | None = None  # that made the current document, if it may still be going on

    def before(self, gesture: str | None) -> Document:
        """The document as it was when this gesture began."""
        return self.past[-1] if gesture and gesture == self.gesture else self.current

    def then(self, document: Document, gesture: str | None = None) -> "History":
        """After a step. All the steps of one gesture, such as the dragging of a dial, are undone together."""
        if gesture and gesture == self.gesture:
            return replace(self, current=document)
        if document == self.current:
            return self
        past = (*self.past, self.current)[-MAX_STEPS:]
        while len({each.photo for each in (*past, document)}) > MAX_PHOTOS:
            past = past[1:]
        return History(document, past, (), gesture)

    def undone(self) -> "History":
        return History(self.past[-1], self.past[:-1], (self.current, *self.future)) if self.past else self

    def redone(self) -> "History":
        return History(self.future[0], (*self.past, self.current), self.future[1:]) if self.future else self

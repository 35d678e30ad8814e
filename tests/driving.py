"""Uses the window as a person would: with drops, keys and clicks."""

import sys
import threading
import time

from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit

from pageloom.errors import message_of
from pageloom.library.entry import State
from pageloom.messages import Code
from pageloom_desktop.app import Desktop
from pageloom_desktop.dialogs.export import ExportDialog
from pageloom_desktop.library.model import Column
from pageloom_desktop.library.painting import link_areas
from pageloom_desktop.services.preferences import Preferences

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Mishaps:
    """Exceptions that nothing expected. Qt, a thread or a worker would carry on after them."""

    def __init__(self):
        self._found = []
        self._hooks = sys.excepthook, sys.unraisablehook, threading.excepthook
        sys.excepthook = self._catch
        sys.unraisablehook = threading.excepthook = lambda caught: self._found.append(caught.exc_value)

    def _catch(self, kind, error, trace):
        sys.__excepthook__(kind, error, trace)  # a script may be ending with it
        self._found.append(error)

    def hear(self, said):
        """What the window tells the user, which covers its background work."""
        message = message_of(said) if isinstance(said, Exception) else said
        if getattr(message, "code", None) is Code.UNEXPECTED:
            self._found.append(said if isinstance(said, Exception) else AssertionError(said))

    def check(self):
        found, self._found = self._found, []
        if found:
            raise AssertionError(f"unhandled in the window: {found!r}") from found[0]

    def close(self):
        sys.excepthook, sys.unraisablehook, threading.excepthook = self._hooks
        self.check()


class Person:
    def __init__(self, writes=False):
        """Unless it `writes`, it has chosen that a drop writes no files."""
        if not (writes or Preferences().text("drop/formats")):
            Preferences().store("drop/formats", "none")
        self._mishaps = Mishaps()
        self.desktop = Desktop()
        self.desktop.workspace.trouble.connect(self._mishaps.hear)
        self.face()

    def face(self):
        self.window.resize(1366, 768)
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def restart(self):
        self.leave()
        self.__init__(writes=True)  # what was chosen stands

    def leave(self):
        for entry in self.desktop.workspace.entries.all():
            self._mishaps.hear(entry.queue.error)
        self.desktop.close()
        QTest.qWait(10)
        self._mishaps.close()

    @property
    def window(self):
        return self.desktop.window

    @property
    def screen(self):
        return self.window.document

    @property
    def document(self):
        return self.screen.session.assembled.document

    def entry(self, name):
        return next((entry for entry in self.window.library.model.everything if entry.name == name), None)

    def wait(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            self.pause(0.02)
        return result

    def pause(self, seconds=0.05):
        """In an event loop, which unlike qWait lets other Python threads run."""
        QTimer.singleShot(round(1000 * seconds), (loop := QEventLoop()).quit)
        loop.exec()
        self._mishaps.check()

    def wait_for_state(self, name, state=State.DONE):
        return self.wait(lambda: (entry := self.entry(name)) and entry.queue.state is state and entry)

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        self.drag(data, self.window.windowHandle(), QPointF(600, 300))

    def drag(self, data, target, point):
        actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
            QApplication.sendEvent(target, kind(point, actions, data, LEFT, NO_KEYS))
        self.pause()

    def press(self, *keys):
        for each in keys:
            if not (QApplication.activeModalWidget() or self.window.isActiveWindow()):
                self.face()
            target = QApplication.activePopupWidget() or QApplication.focusWidget() or self.window
            combination = QKeySequence(each)[0]
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.pause()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def click(self, widget, point=None, keys=NO_KEYS, twice=False):
        assert widget.isVisible() and widget.isEnabled()
        if not widget.isActiveWindow():
            widget.activateWindow()
            self.wait(widget.isActiveWindow)
        point = point or widget.rect().center()
        QTest.mouseClick(widget, LEFT, keys, point)
        if twice:
            QTest.mouseDClick(widget, LEFT, keys, point)
        self.pause()

    def tick(self, box):
        self.click(box, QPoint(8, box.height() // 2))

    def push(self, text):
        """The button with that text, or else the first whose text starts so."""
        holder = QApplication.activeModalWidget() or self.window

        def find():
            shown = [
                (b.text().replace("&", ""), b) for b in holder.findChildren(QAbstractButton) if b.isVisible()
            ]
            shown.sort(key=lambda pair: pair[0] != text)
            return next((button for words, button in shown if words.startswith(text)), None)

        self.click(self.wait(find, 20))

    def dialog(self, kind):
        found = self.wait(lambda: isinstance(modal := QApplication.activeModalWidget(), kind) and modal)
        found.activateWindow()
        self.wait(found.isActiveWindow)
        return found

    def pick(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.pause()

    def click_row(self, view, index, **how):
        view.scrollTo(index)
        self.click(view.viewport(), view.visualRect(index).center(), **how)

    def choose(self, name, **how):
        library = self.window.library
        self.click_row(library.table, library.model.index_of(self.entry(name).id), **how)

    def open(self, name):
        self.choose(name, twice=True)
        self.wait(lambda: self.screen and not self.screen.session.is_loading)

    def links(self, name):
        return [link.text for link in self.window.library.model.files.links(self.entry(name))]

    def click_link(self, name, text):
        """In the library's row of that document."""
        self.wait(lambda: text in self.links(name))
        table, model, entry = self.window.library.table, self.window.library.model, self.entry(name)
        table.scrollTo(index := model.index_of(entry.id, Column.FILES))
        areas = link_areas(table.font(), table.visualRect(index), model.files.links(entry))
        self.click(table.viewport(), next(area for link, area in areas if link.text == text).center())

    def wait_for_batch(self):
        """Returns what the window says of it."""
        summary = self.window.library.summary
        self.wait(summary.isVisible)
        return summary.message.text()

    def node(self, start):
        return next(
            node for node in (*self.document.walk(), *self.document.furniture) if node.text.startswith(start)
        )

    def click_heading(self, start, **how):
        tree = self.screen.structure.tree
        self.click_row(tree, tree.headings.items[self.node(start).id].index(), **how)

    def click_block(self, block, **how):
        view = self.screen.structure.pages.view
        view.bring_into_sight(view.area_of(block))
        self.click(view.viewport(), view.area_of(block).center().toPoint(), **how)

    def export(self, folder, *formats):
        self.press("Ctrl+E")
        dialog = self.dialog(ExportDialog)
        for name, box in dialog.form.boxes.items():
            if box.isChecked() != (name in formats):
                self.tick(box)
        dialog.form.folder.edit.setText(str(folder))
        self.click(dialog.main_button)

    def wait_for_export(self):
        self.wait(
            lambda: (
                QApplication.activeModalWidget() is None and "exported" in self.window.banner.message.text()
            )
        )

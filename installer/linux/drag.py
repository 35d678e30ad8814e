"""A small window from which the given path can be dragged, as from a file manager."""

import sys

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDrag, QMouseEvent
from PySide6.QtWidgets import QApplication, QLabel


class Source(QLabel):
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drag, content = QDrag(self), QMimeData()
        content.setUrls([QUrl.fromLocalFile(self.text())])
        drag.setMimeData(content)
        drag.exec(Qt.DropAction.CopyAction)


if __name__ == "__main__":
    application, source = QApplication([]), Source(sys.argv[1])
    source.setWindowTitle("File manager")
    source.setGeometry(0, 0, 200, 60)
    source.show()
    application.exec()

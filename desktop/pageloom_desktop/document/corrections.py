"""The actions that correct what is selected, shared by the menus and the three views."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal, SignalInstance
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from pageloom.document.assembly.correcting import can_be, is_running_text
from pageloom.document.assembly.flow import caption_of
from pageloom.document.edits import blocks, emphasis, headings
from pageloom.document.edits.tables import TracedCell
from pageloom.document.model.edits import EMPHASES, Change
from pageloom.document.model.findings import Finding
from pageloom.document.model.geometry import union
from pageloom.document.model.reading import FURNITURE, Block, Kind
from pageloom.document.model.table import Cell
from pageloom.document.model.text import flat_text
from pageloom.document.model.tree import Node
from pageloom_desktop.document.editors import TextDialog
from pageloom_desktop.document.outline.alike import AlikeDialog, AlikeOffer
from pageloom_desktop.document.outline.tree import HeadingTree
from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.session import Session
from pageloom_desktop.document.tables.clipboard import copy_table
from pageloom_desktop.widgets.building import action, fill_menu
from pageloom_desktop.widgets.plain import menu_text
from pageloom_desktop.words import emphasis_names, kind_name, page_name


class Corrections(QObject):
    # Each with a page and a box.
    reread_wanted = Signal(int, object)
    table_wanted = Signal(int, object)
    text_wanted = Signal(int, object)
    picture_wanted = Signal(int, object)
    cells_wanted = Signal(object)  # with the finding that leads there, if any

    def __init__(
        self, owner: QWidget, session: Session, images: PageImages, tree: HeadingTree, offer: AlikeOffer
    ) -> None:
        super().__init__(owner)
        self._owner, self._session, self._images, self._tree, self._offer = (
            owner,
            session,
            images,
            tree,
            offer,
        )
        self._selected_in_tree = False
        self._conditions: list[tuple[QAction, Callable[[Node], object]]] = []
        self._make_heading_actions()
        self._make_block_actions()
        self._make_shape_actions()
        tree.shift_wanted.connect(self._shift_in_tree)
        session.selected.connect(self._follow_selection)
        session.changed.connect(self._enable)
        self._enable()

    def _action(
        self,
        text: str,
        act: Callable[[Node], object],
        condition: Callable[[Node], object],
        *keys: str,
        icon: str = "",
    ) -> QAction:
        made = action(
            self._owner, text, lambda: self._session.node and act(self._session.node), *keys, icon=icon
        )
        self._conditions.append((made, condition))
        return made

    def _edit(self, make: Callable[..., list[Change]], *arguments: object) -> Callable[[Node], object]:
        return lambda node: self._session.apply(make(self._session.assembled, node, *arguments))

    def _edit_all(self, make: Callable[..., list[Change]], *arguments: object) -> Callable[[Node], object]:
        """For each node that is selected, as one step."""
        session = self._session
        return lambda _: session.apply(
            [c for node in session.nodes for c in make(session.assembled, node, *arguments)]
        )

    def _submenu(
        self, title: str, fill: Callable[[QMenu, Node], object], condition: Callable[[Node], object]
    ) -> QAction:
        menu = QMenu(title, self._owner)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: self._session.node and fill(menu, self._session.node))
        self._conditions.append((menu.menuAction(), condition))
        return menu.menuAction()

    def _make_heading_actions(self) -> None:
        def is_heading(node: Node) -> bool:
            return node.kind is Kind.HEADING

        def can_head(node: Node) -> bool:
            return can_be(node.blocks[0], Kind.HEADING)

        self.promote = self._action(
            self.tr("&Promote"), lambda _: self._shift(-1), is_heading, "Ctrl+[", icon="promote"
        )
        self.demote = self._action(
            self.tr("&Demote"), lambda _: self._shift(1), is_heading, "Ctrl+]", icon="demote"
        )
        self.make_heading = self._action(
            self.tr("Make a &Heading"),
            self._make_heading,
            lambda n: can_head(n) and not is_heading(n),
            "Ctrl+Shift+H",
            icon="heading",
        )
        self.make_plain = self._action(
            self.tr("Make Plain &Text"), partial(self._set_level, None), is_heading, "Ctrl+0", icon="text"
        )
        self.alike = self._action(
            self.tr("Apply to &Similar Headings…"), self._open_alike, can_head, "Ctrl+Shift+A", icon="alike"
        )
        self.levels = QMenu(self.tr("Heading &Level"), self._owner)
        self._conditions.append((self.levels.menuAction(), can_head))
        for level in range(1, headings.DEEPEST + 1):
            self.levels.addAction(
                self._action(
                    self.tr("Level {}").format(level),
                    partial(self._set_level, level),
                    can_head,
                    f"Ctrl+{level}",
                )
            )

    def _make_block_actions(self) -> None:
        session = self._session

        def in_body(node: Node) -> bool:
            return node.kind not in FURNITURE

        def is_text(node: Node) -> bool:
            return is_running_text(node.blocks[0])

        self.edit = self._action(self.tr("&Edit…"), lambda _: self.edit_selected(), bool, "F2", icon="edit")
        self.copy = self._action(self.tr("&Copy"), self._copy, bool)
        self.copy.setShortcuts(QKeySequence.StandardKey.Copy)
        self.kinds = self._submenu(self.tr("Change the &Kind"), self._list_kinds, bool)
        self.earlier = self._action(self.tr("Move E&arlier"), self._edit(blocks.move, -1), in_body, "Alt+Up")
        self.later = self._action(self.tr("Move Late&r"), self._edit(blocks.move, 1), in_body, "Alt+Down")
        self.join = self._action(self.tr("&Join to the Previous Paragraph"), self._join, is_text, "Ctrl+J")
        self.split = self._action(
            self.tr("Spl&it"), self._split, lambda node: len(node.blocks) > 1 or is_text(node), "Ctrl+Shift+J"
        )
        self.owners = self._submenu(self.tr("Li&nk as a Caption To"), self._list_owners, is_text)
        self.leave_out = self._action(
            self.tr("Leave &Out"), self._edit_all(blocks.set_kind, Kind.LEFT_OUT), in_body, "Ctrl+Del"
        )
        self.restore = self._action(
            self.tr("Restore to the Te&xt"),
            self._edit_all(blocks.restore),
            lambda node: not in_body(node),
            "Ctrl+Shift+R",
        )
        self.reread = self._action(
            self.tr("Read A&gain"),
            self._of_box(self.reread_wanted),
            lambda _: session.entry.has_pages,
            "Ctrl+R",
        )

    def _make_shape_actions(self) -> None:
        def has_text(node: Node) -> bool:
            return bool(node.blocks[0].all_text)

        has_pages = self._session.entry.has_pages
        self.shapes = [
            self._action(self.tr("This Is a Ta&ble"), self._of_box(self.table_wanted), has_text, "Ctrl+T"),
            self._action(self.tr("This Is Te&xt"), self._of_box(self.text_wanted), has_text, "Ctrl+Shift+T"),
            self._action(
                self.tr("This Is a Pict&ure"), self._of_box(self.picture_wanted), lambda _: has_pages
            ),
        ]
        self.emphases = [
            self._action(title, partial(self._emphasise, style), has_text, key)
            for style, (title, key) in zip(EMPHASES, emphasis_names(), strict=True)
        ]

    def _of_box(self, wanted: SignalInstance) -> Callable[[Node], None]:
        """The box around the selected blocks of one page."""

        def ask(_: Node) -> None:
            if chosen := self._session.blocks:
                page = chosen[-1].page
                wanted.emit(page, union(block.box for block in chosen if block.page == page))

        return ask

    def _emphasise(self, style: str, _: Node) -> None:
        session, part = self._session, self._session.cells()
        texts: list[tuple[Block, Cell | None]] = [
            (block, None) for node in session.nodes for block in node.blocks
        ]
        if part:
            texts = [source for cell in part.cells if isinstance(cell, TracedCell) for source in cell.sources]
        session.apply(emphasis.toggle(session.assembled, texts, style))

    @property
    def menu_actions(self) -> list[QAction | None]:
        of_headings = (
            self.promote,
            self.demote,
            self.levels.menuAction(),
            self.make_heading,
            self.make_plain,
            self.alike,
        )
        of_order = (self.earlier, self.later, self.join, self.split, self.owners)
        return [
            self.edit,
            self.kinds,
            *self.shapes,
            None,
            *of_headings,
            None,
            *of_order,
            None,
            self.leave_out,
            self.restore,
            self.reread,
        ]

    def show_menu(self, position: QPoint) -> None:
        if self._session.node:
            menu = QMenu(self._owner)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            fill_menu(
                menu, [each for each in (self.copy, *self.menu_actions) if each is None or each.isEnabled()]
            )
            menu.popup(position)

    def edit_selected(self, finding: Finding | None = None) -> None:
        block = self._session.block
        if self._tree.hasFocus() and self._tree.chosen and finding is None:
            self._tree.edit(self._tree.currentIndex())
        elif block and block.table:
            self.cells_wanted.emit(finding)
        elif block:
            TextDialog(self._owner, self._session, self._images, block, finding).open()

    def _follow_selection(self, by: object) -> None:
        self._selected_in_tree = by is self._tree
        self._enable()

    def _enable(self) -> None:
        node = self._session.node
        for each, condition in self._conditions:
            each.setEnabled(node is not None and bool(condition(node)))

    def _targets(self) -> list[Node]:
        return (self._selected_in_tree and self._tree.chosen) or self._session.nodes

    def _shift_in_tree(self, step: int) -> None:
        """The tree may only have been marking the section of a paragraph that was selected elsewhere."""
        if not self._selected_in_tree:
            self._session.select(self._tree.chosen[0].id, self._tree)
        self._shift(step)

    def _shift(self, step: int) -> None:
        self._apply_levels(headings.shifted(self._tree.with_hidden(self._targets()), step))

    def _set_level(self, level: int | None, node: Node) -> None:
        self._apply_levels({each.id: level for each in self._targets()})

    def _make_heading(self, node: Node) -> None:
        level = headings.level_for_new(self._session.assembled, node)
        self._apply_levels(
            {each.id: level for each in self._session.nodes if can_be(each.blocks[0], Kind.HEADING)}
        )

    def _apply_levels(self, levels: headings.Levels) -> None:
        node = self._session.node
        if node and self._session.apply(headings.set_levels(self._session.assembled, levels)):
            self._offer.offer(node.id, with_lines=node.kind is not Kind.HEADING)
            if not self._selected_in_tree:
                self._session.select(node.id)

    def _open_alike(self, node: Node) -> None:
        AlikeDialog(self._owner, self._session, node).open()

    def _copy(self, node: Node) -> None:
        nodes, part = self._session.nodes, self._session.cells()
        if (table := part or node.table) and (part or len(nodes) == 1):
            copy_table(table, self._session.numbers_in(node))
        else:
            texts = (each.blocks[0].all_text if each.table else flat_text(each.spans) for each in nodes)
            QGuiApplication.clipboard().setText("\n".join(texts))

    def _join(self, node: Node) -> None:
        assembled, nodes = self._session.assembled, self._session.nodes
        if not self._session.apply(
            [c for each in nodes[1:] or nodes for c in blocks.join_with_previous(assembled, each)]
        ):
            self._session.trouble.emit(self.tr("There is no text before it to join it to."))

    def _split(self, node: Node) -> None:
        """A single block is split in its editor, at the cursor."""
        session = self._session
        if session.block and len(node.blocks) > 1:
            session.apply(blocks.split(session.assembled, session.block.id))
        elif session.block:
            TextDialog(self._owner, session, self._images, session.block).open()

    def _list_kinds(self, menu: QMenu, node: Node) -> None:
        for kind in (kind for kind in Kind if kind is not Kind.UNREAD):
            act = self._make_heading if kind is Kind.HEADING else self._edit_all(blocks.set_kind, kind)
            choice = _choice(menu, kind_name(kind), partial(act, node), node.kind is kind)
            choice.setEnabled(can_be(node.blocks[0], kind))

    def _list_owners(self, menu: QMenu, node: Node) -> None:
        assembled = self._session.assembled
        linked = assembled.node_of.get(assembled.editable.owners.get(node.id, ""))
        for owner in blocks.possible_owners(assembled, node):
            words = caption_of(owner) or owner.blocks[0].all_text
            text = menu_text(
                " · ".join(filter(None, (kind_name(owner.kind), page_name(owner.blocks[0].page), words))), 70
            )
            _choice(menu, text, partial(self._edit(blocks.attach, owner), node), owner is linked)
        _choice(menu, self.tr("Nothing"), partial(self._edit(blocks.attach, None), node), linked is None)


def _choice(menu: QMenu, text: str, chosen: Callable[[], object], is_current: bool) -> QAction:
    choice = action(menu, text, (lambda: None) if is_current else chosen)
    choice.setCheckable(True)
    choice.setChecked(is_current)
    menu.addAction(choice)
    return choice

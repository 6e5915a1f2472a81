// Says plainly what state the work is in, and what to do about it.
import { ask } from '../toolkit/dialogs';
import { el } from '../toolkit/dom';
import type { Editor } from './editor';
import { openFile, save, saveAs } from './files';

/** Tells of other tabs of the same server, as they come and go. */
function watchOtherTabs({ notices }: Editor): void {
  const channel = new BroadcastChannel('wold-editor');
  const text =
    'This project is also open in another tab. Both tabs show the same work, and share one Undo.';
  const actions = [{ label: 'Dismiss', run: () => notices.set('tabs') }];
  channel.onmessage = ({ data }) => {
    notices.set('tabs', data !== 'leaving' && { tone: 'info', text, actions });
    if (data === 'arriving') channel.postMessage('here');
  };
  channel.postMessage('arriving');
  addEventListener('pagehide', () => channel.postMessage('leaving'));
}

function showNotices(editor: Editor, dismissed: Set<string>): void {
  const { notices, store } = editor;
  const { file, recovered, unsaved, changedOnDisk, problem, undo } = store.state;
  const action = (label: string, run: () => unknown) => ({ label, run });
  const reload = (label: string) => action(label, () => openFile(editor, file));
  const later = action('Later', () => {
    dismissed.add('recovered');
    editor.toolbox.refresh();
  });
  notices.set(
    'lost',
    store.lost && {
      tone: 'error',
      text: `wold edit has stopped. Your work is kept, saved or not: run "wold edit ${file}" again, and carry on in the tab that it opens.`,
    },
  );
  notices.set(
    'recovered',
    recovered &&
      unsaved &&
      !dismissed.has('recovered') && {
        tone: 'warning',
        text: `Unsaved work from last time has been brought back. It is not in ${file} yet.`,
        actions: [action('Save', () => save(editor)), reload('Discard it'), later],
      },
  );
  notices.set(
    'disk',
    changedOnDisk && {
      tone: 'warning',
      text: `Something else has changed ${file} on disk. Nothing has been overwritten.`,
      actions: [
        reload('Load that version'),
        action('Save mine as…', () => saveAs(editor)),
        action('Keep mine', () => save(editor)),
      ],
    },
  );
  const undoIt = action('Undo', () => store.step('undo'));
  notices.set(
    'problem',
    !!problem && {
      tone: 'error',
      text: `The world cannot be built like this: ${[problem.file, problem.key, problem.message].filter(Boolean).join(': ')}`,
      actions: undo ? [undoIt] : [],
    },
  );
}

function progress({ store, scene }: Editor): string {
  const { revision, baked, problem } = store.state;
  if (store.lost) return 'Not connected';
  if (!store.settled) return 'Building…';
  if (problem) return 'Cannot be built';
  return baked !== revision || scene.behind ? 'Baking…' : 'Up to date';
}

/** The file's name, and whether it is saved. */
export function titleBar(editor: Editor): HTMLElement {
  const [name, saved] = [el('b'), el('span')];
  editor.toolbox.watchers.push(() => {
    const { file, unsaved } = editor.store.state;
    name.textContent = file;
    saved.textContent = unsaved ? 'Unsaved changes' : 'Saved';
    saved.className = unsaved ? 'unsaved' : '';
    document.title = `${unsaved ? '• ' : ''}${file} – Wold`;
  });
  return el('p', { className: 'title' }, name, saved);
}

/** Where the pointer is, the warnings, and how far the world has caught up. Starts the notices too. */
export function statusBar(editor: Editor): HTMLElement {
  const { toolbox, store } = editor;
  const list = () => store.state.warnings.map((warning) => el('p', {}, warning));
  const warnings = el('button', { onclick: () => ask('Warnings', list(), ['Close']) });
  const [place, state] = [el('p'), el('p', { className: 'progress' })];
  const dismissed = new Set<string>();
  watchOtherTabs(editor);
  toolbox.watchers.push(() => {
    const { length } = store.state.warnings;
    const [x, z] = toolbox.pointer?.place.map(Math.round) ?? [];
    place.textContent = toolbox.pointer ? `x ${x}   z ${z}` : '';
    warnings.hidden = !length;
    warnings.textContent = length === 1 ? '1 warning' : `${length} warnings`;
    state.textContent = state.dataset.state = progress(editor);
    showNotices(editor, dismissed);
  });
  return el('footer', { className: 'status' }, place, warnings, state);
}

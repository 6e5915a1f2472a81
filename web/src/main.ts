import { LiveViewer } from './live';
import { Session } from './session';
import { Hud } from './ui/hud';

async function start(canvas: HTMLCanvasElement, hud: Hud): Promise<Session> {
  const folder = new URL('world/', location.href);
  const session = new Session(
    await LiveViewer.create(canvas, folder, (error) => hud.report(error)),
    hud,
  );
  // With ?still nothing moves or is drawn until a script asks: software rendering is too slow to loop.
  if (!new URLSearchParams(location.search).has('still')) session.run();
  return session;
}

const hud = new Hud();
const wold = start(document.getElementsByTagName('canvas')[0], hud);
Object.assign(window, { wold });
addEventListener('error', (event) => hud.report(event.message));
wold.catch((error: unknown) => {
  hud.showLoading(false);
  hud.report(error);
});

import type { Hud } from '../ui/hud';
import type { World } from '../world/world';
import { readAddress, writeAddress } from './address';
import type { Input } from './input';
import { Fly, type Mode, Orbit, Walk } from './modes';
import { driversSeat, overview, Pose, type Sight } from './pose';

/** Browsers limit how often a page may rewrite its address. */
const ADDRESS_SECONDS = 0.4;

/** Moves the eye as the user asks, in one of several modes, and keeps the address in step. */
export class Pilot {
  readonly pose = new Pose();
  private readonly modes: Mode[];
  private mode: Mode;
  private readonly shortcuts: Mode['help'] = [
    ['O', 'overview'],
    ['H', 'hide these panels'],
  ];
  private address = '';
  private sinceAddress = 0;
  private nextRoad = 0;

  constructor(
    private readonly world: World,
    private readonly input: Input,
    private readonly hud: Hud,
  ) {
    this.modes = [new Orbit(world), new Fly(world), new Walk(world)];
    this.mode = this.modes[0];
    this.modes.forEach(({ name }, i) => {
      const choose = () => this.go(name);
      hud.addMode(name, String(i + 1), choose);
      input.onKey(`Digit${i + 1}`, choose);
    });
    const roadCount = world.network.roads.length;
    if (roadCount > 0) {
      this.shortcuts.unshift(['R', roadCount > 1 ? "the next road's start" : "the road's start"]);
      input.onKey('KeyR', () => this.goToRoad());
    }
    input.onKey('KeyO', () => this.go('orbit', overview(world)));
    input.onKey('KeyH', () => hud.toggle());
  }

  followAddress(hash: string): void {
    const { mode, sight } = readAddress(hash, this.world);
    this.go(mode, sight);
  }

  step(seconds: number): void {
    this.mode.step(this.pose, this.input.take(), seconds);
    this.sinceAddress += seconds;
    const address = writeAddress(this.pose, this.mode.name);
    if (address === this.address || this.sinceAddress < ADDRESS_SECONDS) return;
    history.replaceState(null, '', address);
    this.hud.showPlace(this.pose.eye);
    this.address = address;
    this.sinceAddress = 0;
  }

  private go(name: string, sight?: Sight): void {
    if (sight) this.pose.place(sight);
    this.mode = this.modes.find((mode) => mode.name === name) ?? this.modes[0];
    this.mode.enter(this.pose);
    this.hud.showMode(this.mode.name, [...this.mode.help, ...this.shortcuts]);
  }

  private goToRoad(): void {
    const { roads } = this.world.network;
    const road = roads[this.nextRoad++ % roads.length];
    // A little short of the line, so that it and its gantry are in view.
    this.go(this.mode.name === 'fly' ? 'fly' : 'walk', driversSeat(road, road.info.start - 25));
  }
}

// NumPy's zip of arrays.
import { unzipSync } from 'fflate';

const ARRAY_TYPES: Record<string, (new (buffer: ArrayBuffer) => ArrayLike<number>) | undefined> = {
  f4: Float32Array,
  f8: Float64Array,
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
};

function readNpy(name: string, bytes: Uint8Array): ArrayLike<number> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const start = bytes[6] === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  const header = new TextDecoder().decode(bytes.subarray(10, start));
  const type = /'descr':\s*'[<|](\w+)'/.exec(header)?.[1] ?? '';
  if (/'fortran_order':\s*True/.test(header)) throw new Error(`${name} is stored by columns`);
  const { buffer } = bytes.slice(start);
  if (type === 'i8') return Float64Array.from(new BigInt64Array(buffer), Number);
  const Type = ARRAY_TYPES[type];
  if (!Type) throw new Error(`${name} does not hold little-endian numbers`);
  return new Type(buffer);
}

export class Npz {
  private readonly members: Map<string, Uint8Array>;

  constructor(bytes: Uint8Array) {
    this.members = new Map(Object.entries(unzipSync(bytes)));
  }

  has(name: string): boolean {
    return this.members.has(`${name}.npy`);
  }

  /** The named array, flattened. */
  array(name: string): ArrayLike<number> {
    const member = this.members.get(`${name}.npy`);
    if (!member) throw new Error(`it has no array named ${name}`);
    return readNpy(name, member);
  }
}

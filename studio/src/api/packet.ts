// JSON whose typed arrays travel in binary. The layout is described in apps/server/packet.h.

const TYPES = { f32: Float32Array, u32: Uint32Array, i32: Int32Array, u16: Uint16Array, u8: Uint8Array };

interface ArrayEntry {
  $: keyof typeof TYPES;
  at: number;
  count: number;
}

export function decodePacket<T>(buffer: ArrayBuffer): T {
  const length = new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return JSON.parse(text, (_, value: ArrayEntry | null) =>
    value?.$ && typeof value.at === "number" ? new TYPES[value.$](buffer, 4 + length + value.at, value.count) : value,
  ) as T;
}

/** What the page sends holds no typed arrays. */
export function encodePacket(message: object): Uint8Array<ArrayBuffer> {
  const head = new TextEncoder().encode(JSON.stringify(message));
  const packet = new Uint8Array(4 + head.length);
  new DataView(packet.buffer).setUint32(0, head.length, true);
  packet.set(head, 4);
  return packet;
}

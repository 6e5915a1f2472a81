/** The server's "no". The code is `lost` when it did not answer at all. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly code?: string,
  ) {
    super(message);
  }
}

type Query = Record<string, string | number>;

export function address(name: string, query: Query = {}): string {
  const pairs = Object.entries(query).map(([key, value]) => [key, String(value)]);
  return `api/${name}?${new URLSearchParams(pairs).toString()}`;
}

async function request(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => {
    throw new Refusal('wold edit is not answering, so that was not done.', 'lost');
  });
  if (response.ok) return response;
  const { error } = (await response.json().catch(() => ({}))) as {
    error?: { message: string; code?: string };
  };
  throw new Refusal(error?.message ?? `wold edit answered ${response.status}.`, error?.code);
}

export async function get<Answer>(name: string, query?: Query): Promise<Answer> {
  return (await (await request(address(name, query))).json()) as Answer;
}

export async function getImage(name: string, query: Query): Promise<ImageBitmap> {
  return createImageBitmap(await (await request(address(name, query))).blob());
}

/** Sends a file as it is, and anything else as JSON. */
export async function post<Answer>(name: string, body: object, query?: Query): Promise<Answer> {
  const response = await request(address(name, query), {
    method: 'POST',
    headers: { 'X-Wold-Token': new URLSearchParams(location.search).get('token') ?? '' },
    body: body instanceof Blob ? body : JSON.stringify(body),
  });
  return (await response.json()) as Answer;
}

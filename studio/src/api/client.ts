import { create } from "zustand";
import { notify } from "../ui/notices";
import { decodePacket } from "./packet";

export const token = new URLSearchParams(location.search).get("token") ?? "";

/** What the server says of bad input. Its `message` names file, place, cause and remedy. */
export interface Failure {
  status: number;
  message: string;
  cause: string;
  remedy: string;
  file: string;
  line: number;
  place: string;
}

export class Refusal extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export const isConflict = (error: unknown) => error instanceof Refusal && error.failure.status === 409;

export type Query = Record<string, string | number | boolean | undefined>;

export interface CallOptions {
  /** Aborting also cancels the job in the server. */
  signal?: AbortSignal;
  /** What to show beside the progress bar, such as "Exporting". Without it the call shows nothing. */
  doing?: string;
}

export interface Job {
  doing: string;
  stage: string;
  fraction: number;
}

/** The calls under way that have something to show. */
export const useJobs = create<Record<string, Job>>(() => ({}));

/** An address with the token in it, for a link, a picture or a socket. */
export function addressOf(route: string, query: Query = {}): string {
  const given = Object.entries({ ...query, token }).filter(([, value]) => value !== undefined);
  return `${route}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

function showProgress(job: string, doing: string): () => void {
  let timer = setTimeout(ask, 400);
  let running = true;
  useJobs.setState({ [job]: { doing, stage: "", fraction: 0 } });
  async function ask() {
    const step = await get<Omit<Job, "doing">>("/api/progress", { of: job }).catch(() => undefined);
    if (!running || !step) return;
    useJobs.setState({ [job]: { ...step, doing } });
    timer = setTimeout(ask, 400);
  }
  return () => {
    running = false;
    clearTimeout(timer);
    useJobs.setState((jobs) => Object.fromEntries(Object.entries(jobs).filter(([name]) => name !== job)), true);
  };
}

/** The whole response, for a caller that needs its headers. Throws a Refusal for bad input. */
export async function call(route: string, query: Query, body?: BodyInit, options: CallOptions = {}): Promise<Response> {
  const job = Math.random().toString(36).slice(2);
  const hideProgress = options.doing ? showProgress(job, options.doing) : undefined;
  const method = body === undefined ? "GET" : "POST";
  const response = await fetch(addressOf(route, { ...query, job }), { method, body, signal: options.signal })
    .catch((error: unknown) => {
      if (options.signal?.aborted) throw error;
      throw new Error("The studio does not answer; start it again, and open the address that it prints");
    })
    .finally(hideProgress);
  for (const warning of JSON.parse(response.headers.get("X-Gambol-Warnings") ?? "[]") as string[])
    notify(warning, "warning");
  if (response.headers.has("X-Gambol-Status")) throw new Refusal((await response.json()) as Failure);
  return response;
}

async function contentOf<T>(response: Response): Promise<T> {
  const type = response.headers.get("Content-Type");
  if (type === "application/json") return (await response.json()) as T;
  return (
    type === "application/x-gambol-packet" ? decodePacket(await response.arrayBuffer()) : await response.blob()
  ) as T;
}

/** JSON and packets come back as objects, and anything else as a Blob. */
export async function get<T>(route: string, query: Query = {}, options?: CallOptions): Promise<T> {
  return contentOf(await call(route, query, undefined, options));
}

/** Sends a Blob as it is, and anything else as JSON. */
export async function post<T>(route: string, query: Query, body: object = {}, options?: CallOptions): Promise<T> {
  return contentOf(await call(route, query, body instanceof Blob ? body : JSON.stringify(body), options));
}

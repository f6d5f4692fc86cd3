// The types that a tool carries to its callers. Nothing here exists at run time.
import type { Success } from '../../result/envelope.js';
import type { RelatedRecord } from './related-record.js';
import type { Tool } from './tool.js';

/** A tool that must have succeeded first, by its name or imported, and perhaps recently. */
export type Prerequisite = string | Tool | { tool: string | Tool; withinSeconds: number };

type Json = string | number | boolean | null | undefined | Json[] | { [key: string]: Json };

/** A value as it comes back from JSON, which is how results travel. */
export type AsJson<Value> = unknown extends Value
  ? unknown
  : Value extends Json
    ? Value
    : Value extends RelatedRecord
      ? { IdKey: string; Name: string } | null
      : Value extends { toJSON(): infer Written }
        ? Written
        : Value extends bigint
          ? number | string
          : Value extends ReadonlySet<infer Item>
            ? AsJson<Item>[]
            : Value extends ReadonlyMap<infer Key, infer Item>
              ? Key extends object
                ? AsJson<[Key, Item]>[]
                : Record<string, AsJson<Item>>
              : Value extends object
                ? { [Key in keyof Value]: AsJson<Value[Key]> }
                : Value;

/** The `result` of those answers that are a success. With none among them, it is not known. */
export type ResultIn<Answer> = [Extract<Answer, Success>] extends [never]
  ? unknown
  : AsJson<Extract<Answer, Success>['result']>;

type ToolIn<Entry> = Extract<Entry extends { tool: infer Inner } ? Inner : Entry, Tool>;
type NameOf<One> = One extends Tool<unknown, unknown, infer Name> ? Name : never;
type ResultOf<One> = One extends Tool<unknown, infer Result> ? Result : never;

/** `context.prerequisites`, which is typed for the tools in `after` that were imported. */
export type ResultsOf<After extends readonly Prerequisite[]> = Record<string, unknown> & {
  [One in ToolIn<After[number]> as string extends NameOf<One> ? never : NameOf<One>]: ResultOf<One>;
};

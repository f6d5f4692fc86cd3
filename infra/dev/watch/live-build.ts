import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { stop as stopBundler } from 'esbuild';
import { finishLocally, writeBundle } from '../../build/bundle/bundle.js';
import { inspectProject, LoadError } from '../../build/inspection/inspect-project.js';
import { draftFunction, planFunctions, type FunctionPlan } from '../../build/plan-functions.js';
import { installedLibrariesPlugin } from '../../build/plugins/installed-libraries-plugin.js';
import { mapLimited } from '../../common/map-limited.js';
import type { FunctionKind, Project } from '../../project/project.js';
import { mapStack } from '../map-stack.js';
import { findChanges, listSourceFiles, takeSnapshot, type Snapshot } from './source-snapshot.js';

export interface BuiltFunction {
  plan: FunctionPlan;
  directory: string;
  sources: string[];
  /** Differs when the function's code does, or a file that it reads. */
  digest: string;
}

/** A function that is never deployed, made from the agent's plan. */
type PlanMore = (agent: FunctionPlan, project: Project) => FunctionPlan;

export interface LiveBuildOptions {
  root: string;
  buildDirectory: string;
  environment: NodeJS.ProcessEnv;
  print: (text: string) => void;
}

/** Keeps the last good build of every function, and rebuilds those whose sources change. */
export class LiveBuild {
  functions = new Map<string, BuiltFunction>();
  project: Project | undefined;
  /** Changes with each good build. */
  id = '';
  /** Why the files as they are now do not build. */
  error: string | undefined;
  readonly #options: LiveBuildOptions;
  /** Each once: the functions share most of their sources, and every request looks at them. */
  #sources = new Set<string>();
  #built: Snapshot = new Map();
  #tried: Snapshot = new Map();
  #queue = Promise.resolve();
  #planMore?: PlanMore;

  constructor(options: LiveBuildOptions) {
    this.#options = options;
  }

  namesOf(kind: FunctionKind): string[] {
    const plans = [...this.functions.values()].map(({ plan }) => plan);
    return plans.filter((plan) => plan.kind === kind).map(({ name }) => name);
  }

  /** The first build, whose failure is thrown. */
  async start(): Promise<void> {
    await this.#build(this.#takeSnapshot());
    // The bundler keeps the memory of its largest job, and starts again when it is next needed.
    await stopBundler();
  }

  /** Resolves once the build reflects the files as they are now, or has failed to. */
  refresh(): Promise<void> {
    return (this.#queue = this.#queue.then(() => this.#rebuildIfChanged()));
  }

  /** Builds a further function at the next refresh, and from then on. */
  add(planMore: PlanMore): void {
    this.#planMore = planMore;
    this.#queue = this.#queue.then(() => void (this.#tried = new Map()));
  }

  async #rebuildIfChanged(): Promise<void> {
    const snapshot = this.#takeSnapshot();
    if (findChanges(this.#tried, snapshot).length === 0) return;
    const { root, print } = this.#options;
    try {
      const names = await this.#build(snapshot);
      if (names.length > 0) print(`Rebuilt ${names.join(', ')}.`);
      else if (this.error) print('The project builds again.');
      this.error = undefined;
    } catch (error) {
      this.error = describeFailure(error as Error, root);
      print(`Build failed, so the last good one keeps running. ${this.error}`);
    }
  }

  /** Gives the names of the functions whose code changed. */
  async #build(snapshot: Snapshot): Promise<string[]> {
    const { root, buildDirectory, environment } = this.#options;
    this.#tried = snapshot;
    const changes = new Set(findChanges(this.#built, snapshot));
    const project = await inspectProject({ root, scratch: buildDirectory, environment });
    const packagesChanged = this.#packageFiles().some((file) => changes.has(file));

    const plans = planFunctions(project);
    if (plans[0] && this.#planMore) plans.push(this.#planMore(plans[0], project));
    const results = await mapLimited(plans, async (plan) => {
      const last = this.functions.get(plan.name);
      const isTouched = packagesChanged || last?.sources.some((file) => changes.has(file));
      if (last && !isTouched && isDeepStrictEqual(last.plan, plan)) return { built: last };
      const parent = join(buildDirectory, 'functions');
      const draft = await draftFunction(project, plan, parent, [installedLibrariesPlugin]);
      const bundle = finishLocally(root, draft);
      // A function may have read these as it started, so a change to one restarts it.
      const read = draft.projectFiles.map((path) => join(root, path));
      const digest = createHash('sha256')
        .update(bundle.files['index.js'] ?? '')
        .update(JSON.stringify([bundle.links, ...takeSnapshot(read)]))
        .digest('hex');
      const sources = [...bundle.sources, ...read];
      const built = { plan, directory: bundle.directory, sources, digest };
      return { built, bundle: digest === last?.digest ? undefined : bundle };
    });
    for (const { bundle } of results) if (bundle) await writeBundle(bundle);

    this.project = project;
    this.id = randomUUID();
    this.functions = new Map(results.map(({ built }) => [built.plan.name, built]));
    this.#sources = new Set(results.flatMap(({ built }) => built.sources));
    // The earlier stamps win, so that an edit made during this build causes another.
    this.#built = this.#tried = new Map([...this.#takeSnapshot(), ...snapshot]);
    return results.filter(({ bundle }) => bundle).map(({ built }) => built.plan.name);
  }

  #takeSnapshot(): Snapshot {
    const { root, buildDirectory } = this.#options;
    return takeSnapshot([
      ...listSourceFiles(join(root, 'functions'), join(buildDirectory, '..')),
      ...this.#sources,
      ...this.#packageFiles(),
    ]);
  }

  #packageFiles(): string[] {
    return ['package.json', 'package-lock.json'].map((name) => join(this.#options.root, name));
  }
}

/** The bundler names its own place. An exception on loading gets that of its first frame in `functions`. */
function describeFailure(error: Error, root: string): string {
  const stack = error instanceof LoadError ? mapStack(error.projectStack ?? '', root) : '';
  const place = /^ +at (?:.* \()?(functions[\\/].+:\d+:\d+)\)?$/m.exec(stack)?.[1];
  return place ? `${place}: ${error.message}` : error.message;
}

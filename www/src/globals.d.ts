/** The worker's script, and each sample's files as pairs of name and Base64. The build fills them in. */
declare const WORKER: string;
declare const SAMPLES: Record<string, [string, string][]>;

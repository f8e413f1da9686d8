// `web/build` generates this module.
export default function start(options: { module_or_path: ArrayBuffer }): Promise<unknown>;

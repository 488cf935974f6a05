/** Each request of a push into a new repository with an LFS file of several parts, in order. */
export const PUSH_STEPS = {
  create: /^POST \/api\/repos\/create/,
  head: /^GET \/api\/\w+\/[\w-]+\/[\w-]+$/,
  list: /^GET .*\/tree\//,
  preupload: /^POST .*\/preupload\//,
  batch: /^POST .*\/objects\/batch/,
  part: /^PUT \/uploads\/\w+\/2/,
  complete: /^POST \/api\/complete_multipart/,
  commit: /^POST .*\/commit\//,
};

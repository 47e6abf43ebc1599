// The address holds all of a view's state, so that reloading, going back and opening a new tab all work.

export const currentParams = () => Object.fromEntries(new URLSearchParams(location.search));

/** An address in the current project, unless `params` names another. Empty values are left out. */
export function withParams(path, params = {}) {
  const all = Object.entries({ project: currentParams().project, ...params });
  const query = new URLSearchParams(all.filter(([, value]) => value || value === 0)).toString();
  return query ? `${path}?${query}` : path;
}

/** Changes the address without leaving the view. */
export function setParams(params) {
  history.replaceState(history.state, "", withParams(location.pathname, { ...currentParams(), ...params }));
}

/** Each entry of the history knows how the lists before it were left, for `listAsLeft`. */
export function go(address, { replace = false, state = {} } = {}) {
  const { lists, ...own } = history.state ?? {};
  const { id, project } = currentParams();
  const left = !id && { [location.pathname]: { address: location.pathname + location.search, project, state: own } };
  history[replace ? "replaceState" : "pushState"]({ ...state, lists: { ...lists, ...left } }, "", address);
  reload();
}

/** The `address` and `state` with which the list at `path` was last on show in this project. */
export function listAsLeft(path) {
  const left = history.state?.lists?.[path];
  return left && left.project === currentParams().project ? left : { address: withParams(path) };
}

export const reload = () => dispatchEvent(new Event("addresschange"));

export const toSession = (id, params) => withParams("/session", { id, ...params });
export const toNote = (id, params) => withParams("/notes", { id, ...params });
export const toFile = (file) => withParams("/why", { target: file });

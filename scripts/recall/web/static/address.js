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

export function go(address, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  reload();
}

export const reload = () => dispatchEvent(new Event("addresschange"));

export const toSession = (id, params) => withParams("/session", { id, ...params });
export const toNote = (id, params) => withParams("/notes", { id, ...params });
export const toFile = (file) => withParams("/sessions", { file });

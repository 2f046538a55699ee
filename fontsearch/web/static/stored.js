// What the browser remembers between visits. Where it will not, a value lasts until the next load.

/** `fits` tells a stored value that can be used from one that cannot. */
export function stored(name, usual, fits) {
  const key = `fontsearch.${name}.1`;
  let unsaved = null;
  return {
    get() {
      try {
        const value = unsaved ?? JSON.parse(localStorage.getItem(key));
        return fits(value) ? value : usual;
      } catch {
        return usual;
      }
    },
    set(value) {
      try {
        localStorage.setItem(key, JSON.stringify(value));
      } catch {
        unsaved = value;
      }
    },
  };
}

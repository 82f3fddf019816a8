// This stands in the index, since any other script may be the one that is broken. A browser keeps a
// file that came cut short, or as an error page, and uses it again at every reload.
{
  /** @type {[string, number][]} The address and the size of each file of the page. */
  const sizes = Object.entries(JSON.parse(document.currentScript?.dataset.sizes ?? "{}"));

  /** @type {(cache: RequestCache) => Promise<boolean>} */
  const areWhole = async (cache) => {
    const fits = async (/** @type {[string, number]} */ [address, size]) => {
      const response = await fetch(address, { cache });
      return (await response.blob()).size === size;
    };
    return (await Promise.all(sizes.map(fits))).every(Boolean);
  };

  // It reloads only once fresh files have taken the place of broken ones, so it cannot go round.
  const recover = async () => {
    if (!(await areWhole("force-cache")) && (await areWhole("reload"))) location.reload();
  };

  addEventListener("damaged", () => recover().catch(() => {}));
  addEventListener("load", () => {
    const root = document.documentElement;
    const isWhole = root.dataset.started && getComputedStyle(root).getPropertyValue("--is-whole");
    if (!isWhole) dispatchEvent(new Event("damaged"));
  });
}

// The state and the data that several kits' pages share.
const CITIES = ["Acme Holdings", "Acme"];
const COLORS = ["Red", "Green", "Blue"];
const PEOPLE = Array.from({ length: 23 }, (_, n) => ({ name: `Person ${n + 1}`, age: 20 + n, city: "Bern" }));
const state = () => ({
  f: { name: "", region: "", city: "", tags: ["Green"], day: "", vip: false, agree: false, tier: "g" },
  regions: ["East", "South"],
  cities: CITIES,
  colors: COLORS,
  people: PEOPLE,
  page: 1,
});
const computed = {
  shown() {
    return this.people.slice((this.page - 1) * 10, this.page * 10);
  },
};

"""The rules by which OSRM chooses the roads of a graph: its own profiles, adjusted by a script."""

from typing import Literal, NamedTuple

Kind = Literal["car", "truck", "bicycle", "foot"]

# OSRM's `car.lua` is found through its own folder, which also has the libraries that it loads.
_SCRIPT = """
package.path = [==[{folder}/?.lua;]==] .. package.path
local rules = require('{base}')
local setup, process_node, process_way = rules.setup, rules.process_node, rules.process_way
{adjustments}
return rules
"""
_MOTOR_VEHICLE = """
function rules.setup()
  local profile = setup()
  profile.vehicle_height, profile.vehicle_weight = {height_m!r}, {weight_kg!r}
  profile.excludable = Sequence {{}}  -- nothing asks to avoid tolls, and each such choice prolongs the build
  return profile
end

-- OSRM heeds the height at a node only if that is a barrier with no access tag.
function rules.process_node(profile, node, result, relations)
  process_node(profile, node, result, relations)
  local height = Measure.get_max_height(node:get_value_by_key('maxheight'), node)
  if height and height < profile.vehicle_height then
    obstacle_map:add(node, Obstacle.new(obstacle_type.barrier))
  end
end
"""
_TRUCK = """
local motor_setup = rules.setup
function rules.setup()
  local profile = motor_setup()
  profile.vehicle_width, profile.vehicle_max_speed = 2.5, 80
  table.insert(profile.access_tags_hierarchy, 1, 'hgv')
  table.insert(profile.restrictions, 1, 'hgv')
  return profile
end

function rules.process_way(profile, way, result, relations)
  for _, key in ipairs { 'maxweight:hgv', 'maxweightrating:hgv' } do
    local weight = Measure.get_max_weight(way:get_value_by_key(key))
    if weight and weight < profile.vehicle_weight then return end
  end
  process_way(profile, way, result, relations)
end
"""


class GraphRules(NamedTuple):
    """What a graph is built for. Only a car and a truck have a height and a weight."""

    kind: Kind
    height_m: float = 0
    weight_kg: float = 0

    @property
    def name(self) -> str:
        """A name for its files, without a dot."""
        size = f"-{self.height_m:g}m-{self.weight_kg:g}kg" if self.height_m else ""
        return f"{self.kind}{size}".replace(".", "_")

    def script(self, folder: str) -> str:
        """Return the profile for `osrm-extract`, given the folder of those that come with OSRM."""
        if self.kind in ("bicycle", "foot"):
            return _SCRIPT.format(folder=folder, base=self.kind, adjustments="")
        adjustments = _MOTOR_VEHICLE.format(height_m=self.height_m, weight_kg=self.weight_kg)
        if self.kind == "truck":
            adjustments += _TRUCK
        return _SCRIPT.format(folder=folder, base="car", adjustments=adjustments)
